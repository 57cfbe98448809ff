import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { StartRequest } from "../api/schema";
import { Check } from "../ui/fields/Check";
import { FormDialog } from "../ui/FormDialog";
import type { CampaignDialogProps } from "./dialog";

const OPTIONS = [
  ["refresh", "Refresh", "Fetch again even what is still fresh."],
  ["replace", "Replace", "Drop what the sources no longer have."],
  ["offline", "Offline", "No crawl and no DNS: use what is stored."],
] as const;

export function StartDialog({ campaign: { name }, onClose }: CampaignDialogProps) {
  const [body, setBody] = useState<StartRequest>({});
  const start = useChange(
    () => answer(api.POST("/api/campaigns/{name}/start", { ...named(name), body })),
    onClose,
  );
  return (
    <FormDialog title={`Start ${name}`} submit="Start" change={start} onClose={onClose}>
      {OPTIONS.map(([key, label, hint]) => (
        <Check
          key={key}
          label={label}
          hint={hint}
          checked={body[key]}
          onChange={(checked) => setBody({ ...body, [key]: checked })}
        />
      ))}
    </FormDialog>
  );
}
