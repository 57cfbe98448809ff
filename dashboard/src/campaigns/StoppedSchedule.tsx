import { useChange } from "../api/change";
import { answer, api, named } from "../api/client";
import type { CampaignSummary } from "../api/schema";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/Toast";

export function StoppedSchedule({ campaign }: { campaign: CampaignSummary }) {
  const { name, schedule, schedule_stopped } = campaign;
  const switchOn = useChange(() =>
    answer(api.PUT("/api/campaigns/{name}/schedule", { ...named(name), body: schedule! })),
  );
  if (!(schedule && schedule_stopped)) return null;
  const action = (
    <Button
      busy={switchOn.isPending}
      onClick={() => switchOn.mutate(undefined, { onError: toast })}
    >
      Switch on
    </Button>
  );
  return (
    <Notice tone="warn" action={action}>
      <b>The schedule is stopped.</b> It was switched off in Dagster, and will not fire.
    </Notice>
  );
}
