import { Link } from "wouter";
import { useLive } from "../api/progress";
import type { CampaignSummary, RunQuality } from "../api/schema";
import { isOutdated } from "../overview/OutdatedNotice";
import { count, counted, percent } from "../text/format";
import { ROW_NOUNS, stageName } from "../text/words";
import { Badge } from "../ui/Badge";
import { Meter } from "../ui/Meter";
import { When } from "../ui/When";
import { Controls } from "./Controls";
import { NextRun } from "./NextRun";
import { StatusBadge } from "./StatusBadge";

function whyNoNextRun({ schedule, schedule_stopped, problem }: CampaignSummary) {
  if (problem) return "None";
  if (!schedule) return "By hand";
  return schedule_stopped ? "Stopped" : "On hold";
}

function toneOf({ failed_checks, skipped_checks }: RunQuality) {
  if (failed_checks) return "warn";
  return skipped_checks ? "neutral" : "good";
}

function describeChecks({ failed_checks, skipped_checks }: RunQuality) {
  if (failed_checks) return `, ${count(failed_checks)} failed`;
  return skipped_checks > 0 && `, ${count(skipped_checks)} skipped`;
}

export function CampaignRow({ stored }: { stored: CampaignSummary }) {
  const campaign = useLive(stored);
  const { name, status, run, quality, totals, open_alerts, next_run_at, problem } = campaign;
  const noun = ROW_NOUNS[campaign.kind];
  return (
    <li>
      <div className="campaign-name">
        <div className="row">
          <Link href={`/campaigns/${name}`}>{name}</Link>
          {open_alerts > 0 && <Badge tone="warn">{counted(open_alerts, "alert")}</Badge>}
          {isOutdated(campaign) && <Badge tone="warn">Leads out of date</Badge>}
        </div>
        <p className={problem ? "problem" : "hint clipped"}>
          {problem ?? campaign.sources.join("; ")}
        </p>
      </div>
      <div>
        <StatusBadge status={status} />
        <p className="hint">
          {status === "running" && run?.stage && stageName(run.stage)}
          {status === "running" && !!run?.total && `, ${percent(run.done / run.total)}`}
          {run?.ended_at && status === run.status && <When at={run.ended_at} />}
        </p>
      </div>
      <div>
        <b>{quality ? counted(totals?.count ?? 0, noun) : `No ${noun}s yet`}</b>
        <p className="hint">
          {totals?.with_email != null &&
            `${percent(totals.with_email / totals.count)} with an email`}
        </p>
      </div>
      <div>
        <span className="gauge">
          <b>{quality ? percent(quality.score) : "–"}</b>
          {quality && <Meter share={quality.score} tone={toneOf(quality)} />}
        </span>
        <p className="hint">Quality{quality && describeChecks(quality)}</p>
      </div>
      <div>
        <b>{next_run_at ? <NextRun campaign={campaign} /> : whyNoNextRun(campaign)}</b>
        <p className="hint">Next run {next_run_at && <When at={next_run_at} />}</p>
      </div>
      <Controls campaign={campaign} />
    </li>
  );
}
