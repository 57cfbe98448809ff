import type { CampaignSummary } from "../api/schema";
import { zonedTime } from "../text/format";

/** In the schedule's own zone, so that it reads like the schedule. */
export function NextRun({ campaign: { next_run_at, schedule } }: { campaign: CampaignSummary }) {
  return (
    next_run_at && <time dateTime={next_run_at}>{zonedTime(next_run_at, schedule?.timezone)}</time>
  );
}
