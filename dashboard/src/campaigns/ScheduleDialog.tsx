import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import { ScheduleFields } from "../form/ScheduleFields";
import { FormDialog } from "../ui/FormDialog";
import type { CampaignDialogProps } from "./dialog";

const PATH = "/api/campaigns/{name}/schedule";

export function ScheduleDialog({ campaign: { name, schedule }, onClose }: CampaignDialogProps) {
  const [body, setBody] = useState(schedule);
  const save = useChange(
    () => answer(body ? api.PUT(PATH, { ...named(name), body }) : api.DELETE(PATH, named(name))),
    onClose,
  );
  return (
    <FormDialog title={`Schedule ${name}`} submit="Save" change={save} onClose={onClose}>
      <ScheduleFields prefix="" schedule={body} onChange={setBody} />
    </FormDialog>
  );
}
