import type { CampaignDetail } from "../api/schema";
import { SettingsForm } from "./SettingsForm";

export function SettingsTab({ campaign: { config, kind } }: { campaign: CampaignDetail }) {
  if (!config)
    return (
      <p className="muted">
        Mend its file in the data folder's campaigns folder, or delete the campaign.
      </p>
    );
  return <SettingsForm stored={config} kind={kind} />;
}
