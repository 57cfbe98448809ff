import type { ReactNode } from "react";
import { useCampaigns, useSystem } from "../api/queries";
import { Notice } from "../ui/Notice";

/** Says that schedules are not firing: `always`, or else only if a campaign is waiting for one. */
export function DaemonNotice({ always }: { always: boolean }) {
  const daemon = useSystem().data?.dagster.daemon;
  if (daemon !== "stopped" && daemon !== "unhealthy") return null;
  const notice = (
    <Notice tone="warn">
      <b>Schedules are not running.</b> Dagster's daemon is {daemon}. Start{" "}
      <code>scrape-assets ui</code> again to bring it back.
    </Notice>
  );
  return always ? notice : <IfScheduled>{notice}</IfScheduled>;
}

function IfScheduled({ children }: { children: ReactNode }) {
  return useCampaigns().data?.some((campaign) => campaign.next_run_at) && children;
}
