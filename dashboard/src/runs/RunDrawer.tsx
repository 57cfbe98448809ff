import { Link } from "wouter";
import { useRun } from "../api/queries";
import { StatusBadge } from "../campaigns/StatusBadge";
import { DagsterLink } from "../system/DagsterLink";
import { dateTime, sentence } from "../text/format";
import { Card } from "../ui/Card";
import { Dialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";

export function RunDrawer({ runId, onClose }: { runId: string; onClose: () => void }) {
  return (
    <Dialog drawer title="Run" onClose={onClose}>
      <Loaded query={useRun(runId)}>
        {(run) => (
          <>
            {run.error && <Notice tone="bad">{sentence(run.error)}</Notice>}
            <Facts
              facts={{
                Status: <StatusBadge status={run.status} />,
                Started: dateTime(run.started_at, "medium"),
                Ended: run.ended_at && dateTime(run.ended_at, "medium"),
                Id: <code>{run.run_id}</code>,
              }}
            />
            {run.stage && (
              <p>
                <DagsterLink path={`/runs/${run.run_id}`}>Open in Dagster</DagsterLink>
              </p>
            )}
            <Card
              title="Messages"
              action={<Link href={`/system/logs?run=${run.run_id}`}>See its log</Link>}
            >
              <ul className="entries">
                {run.messages.map((message, index) => (
                  <li key={index}>{message}</li>
                ))}
                {!run.messages.length && <li className="muted">It has had nothing to say.</li>}
              </ul>
            </Card>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
