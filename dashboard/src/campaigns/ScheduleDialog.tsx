import { useState } from "react";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import { ScheduleFields } from "../form/ScheduleFields";
import { FormDialog } from "../ui/FormDialog";
import { Notice } from "../ui/Notice";
import type { CampaignDialogProps } from "./dialog";

const PATH = "/api/campaigns/{name}/schedule";

export function ScheduleDialog({ campaign, onClose }: CampaignDialogProps) {
  const { name, schedule, schedule_stopped, status } = campaign;
  const [body, setBody] = useState(schedule);
  const save = useChange(
    () => answer(body ? api.PUT(PATH, { ...named(name), body }) : api.DELETE(PATH, named(name))),
    onClose,
  );
  return (
    <FormDialog title={`Schedule ${name}`} submit="Save" change={save} onClose={onClose}>
      {body && schedule_stopped && (
        <Notice tone="warn">
          The schedule is stopped, and will not fire. Saving switches it on.
        </Notice>
      )}
      {body && status === "paused" && (
        <Notice tone="warn">
          The campaign is paused, so these times pass until it is resumed.
        </Notice>
      )}
      <ScheduleFields prefix="" schedule={body} onChange={setBody} />
    </FormDialog>
  );
}
