import { useState } from "react";
import type { CampaignDetail } from "../api/schema";
import { SettingsForm } from "./SettingsForm";

export function SettingsTab({ campaign: { config, kind } }: { campaign: CampaignDetail }) {
  // Fields keep their own text, so discarding takes a new form.
  const [discards, setDiscards] = useState(0);
  if (!config)
    return (
      <p className="muted">
        Mend its file in the data folder's campaigns folder, or delete the campaign.
      </p>
    );
  return (
    <SettingsForm
      key={discards}
      stored={config}
      kind={kind}
      onDiscard={() => setDiscards(discards + 1)}
    />
  );
}
