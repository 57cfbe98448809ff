import { Link } from "wouter";
import { useLive } from "../api/progress";
import type { CampaignSummary } from "../api/schema";
import { count, counted, percent } from "../text/format";
import { ROW_NOUNS, stageName } from "../text/words";
import { Badge } from "../ui/Badge";
import { Meter } from "../ui/Meter";
import { When } from "../ui/When";
import { Controls } from "./Controls";
import { NextRun } from "./NextRun";
import { StatusBadge } from "./StatusBadge";

function whyNoNextRun({ schedule, schedule_stopped }: CampaignSummary) {
  if (!schedule) return "By hand";
  return schedule_stopped ? "Stopped" : "On hold";
}

export function CampaignRow({ stored }: { stored: CampaignSummary }) {
  const campaign = useLive(stored);
  const { name, status, run, quality, open_alerts, next_run_at, problem } = campaign;
  const noun = ROW_NOUNS[campaign.kind];
  return (
    <li>
      <div className="campaign-name">
        <div className="row">
          <Link href={`/campaigns/${name}`}>{name}</Link>
          {open_alerts > 0 && <Badge tone="warn">{counted(open_alerts, "alert")}</Badge>}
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
        <b>{quality ? counted(quality.row_count, noun) : `No ${noun}s yet`}</b>
        <p className="hint">
          {quality?.email_yield != null && `${percent(quality.email_yield)} with an email`}
        </p>
      </div>
      <div>
        <span className="gauge">
          <b>{quality ? percent(quality.score) : "–"}</b>
          {quality && (
            <Meter share={quality.score} tone={quality.failed_checks ? "warn" : "good"} />
          )}
        </span>
        <p className="hint">
          Quality{!!quality?.failed_checks && `, ${count(quality.failed_checks)} failed`}
        </p>
      </div>
      <div>
        <b>{next_run_at ? <NextRun campaign={campaign} /> : whyNoNextRun(campaign)}</b>
        <p className="hint">Next run {next_run_at && <When at={next_run_at} />}</p>
      </div>
      <Controls campaign={campaign} />
    </li>
  );
}
