import { Link } from "wouter";
import type { CampaignStatus, CampaignSummary } from "../api/schema";
import { DagsterLink } from "../system/DagsterLink";
import { count, duration, sentence } from "../text/format";
import { isActive, stageName } from "../text/words";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { Notice } from "../ui/Notice";
import { When } from "../ui/When";
import { Steps } from "./Steps";

const HINTS: Partial<Record<CampaignStatus, string>> = {
  queued: "Waiting for another campaign's run to end.",
  starting: "The pipeline is loading.",
  stopping: "Saving the finished work.",
  paused: "The finished work is kept. Resume to go on from here.",
  interrupted: "Stopped by a crash or a shutdown. The finished work is kept.",
};

/** The run that is going or waits to be resumed, or why the last one failed. */
export function LiveRun({ campaign: { kind, status, run: last } }: { campaign: CampaignSummary }) {
  const run = status === "queued" || status === "starting" ? null : last;
  const link = run?.stage && (
    <DagsterLink path={`/runs/${run.run_id}`}>Open in Dagster</DagsterLink>
  );
  if (status === "failed") {
    return (
      <Notice tone="bad" action={link}>
        <b>The last run failed.</b> {sentence(run?.error ?? "")}{" "}
        {run && (
          <Link className="nowrap" href={`/campaigns/${run.campaign}/runs?run=${run.run_id}`}>
            See the run
          </Link>
        )}
      </Notice>
    );
  }
  const isHeld = run?.status === "paused" || run?.status === "interrupted";
  if (!isActive(status) && !isHeld) return null;

  const isGoing = status === "running";
  return (
    <Card title="Current run" hint={HINTS[status]} action={link}>
      {kind === "leads" && <Steps stage={run?.stage ?? null} />}
      <progress
        className={isHeld ? "held" : undefined}
        aria-label="Progress of this stage"
        max={run?.total || 1}
        value={run?.total ? run.done : isHeld ? 0 : undefined}
      />
      {run && (
        <div className="figures">
          <Facts
            facts={{
              Stage: run.stage ? stageName(run.stage) : "Not begun",
              Done: run.total
                ? `${count(run.done)} of ${count(run.total)}`
                : run.done > 0 && count(run.done),
              Rate: isGoing && (run.rate ? `${count(Number(run.rate.toFixed(1)))} a second` : "–"),
              "Time left in stage":
                isGoing && (run.seconds_left === null ? "–" : duration(run.seconds_left)),
              Started: <When at={run.started_at} />,
            }}
          />
        </div>
      )}
    </Card>
  );
}
