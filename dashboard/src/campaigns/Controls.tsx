import {
  CalendarClock,
  Pause,
  Pencil,
  Play,
  SlidersHorizontal,
  Square,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { CampaignSummary } from "../api/schema";
import { isActive } from "../text/words";
import { Button } from "../ui/Button";
import { Menu, type MenuItem } from "../ui/Menu";
import { toast } from "../ui/Toast";
import { unlessUnsaved } from "../ui/unsaved";
import { DeleteDialog } from "./DeleteDialog";
import { ScheduleDialog } from "./ScheduleDialog";
import { StartDialog } from "./StartDialog";

const ACTIONS = {
  start: { label: "Start", icon: Play },
  resume: { label: "Resume", icon: Play },
  pause: { label: "Pause", icon: Pause },
  cancel: { label: "Cancel run", icon: Square },
};
type Action = keyof typeof ACTIONS;
const DIALOGS = { start: StartDialog, schedule: ScheduleDialog, delete: DeleteDialog };

/** The likeliest action comes first. */
function actionsFor({ status, run, schedule }: CampaignSummary): [Action, ...Action[]] {
  if (isActive(status)) return ["pause", "cancel"];
  if (status === "paused" || status === "interrupted") {
    return run?.status === status ? ["resume", "cancel"] : ["resume"];
  }
  if (status === "cancelled") return ["start", "resume"];
  return schedule ? ["start", "pause"] : ["start"];
}

export function Controls({ campaign }: { campaign: CampaignSummary }) {
  const { name, status } = campaign;
  const [, navigate] = useLocation();
  const [dialog, open] = useState<keyof typeof DIALOGS | null>(null);
  const control = useChange((action: Action) =>
    answer(api.POST(`/api/campaigns/{name}/${action}`, named(name))),
  );
  function send(action: Action) {
    const act = () => control.mutate(action, { onError: toast });
    // A run takes the saved settings, which may not be the ones on screen.
    if (action === "start" || action === "resume") unlessUnsaved(action, act);
    else act();
  }

  const [first, ...others] = actionsFor(campaign);
  const startWith = {
    label: "Start with options…",
    icon: SlidersHorizontal,
    act: () => unlessUnsaved("start", () => open("start")),
  };
  const items: MenuItem[] = [
    ...others.map((action) => ({ ...ACTIONS[action], act: () => send(action) })),
    ...(isActive(status) ? [] : [startWith]),
    { label: "Edit", icon: Pencil, act: () => navigate(`/campaigns/${name}/settings`) },
    { label: "Schedule…", icon: CalendarClock, act: () => open("schedule") },
    { label: "Delete…", icon: Trash2, act: () => open("delete") },
  ];
  const OpenDialog = dialog && DIALOGS[dialog];
  return (
    <div className="row controls">
      <Button
        icon={ACTIONS[first].icon}
        busy={control.isPending || status === "stopping"}
        onClick={() => send(first)}
      >
        {ACTIONS[first].label}
      </Button>
      <Menu label={`More for ${name}`} items={items} />
      {OpenDialog && <OpenDialog campaign={campaign} onClose={() => open(null)} />}
    </div>
  );
}
