import { isUnfinished } from "../api/queries";
import type { ExportJob } from "../api/schema";
import { sentence } from "../text/format";
import { Badge } from "../ui/Badge";
import { Notice } from "../ui/Notice";
import { When } from "../ui/When";
import { FORMATS } from "./choices";

/** An export that has no batch: it is still being written, or has failed. */
export function JobEntry({ job }: { job: ExportJob }) {
  return (
    <li className="stack close">
      <div className="spread">
        <div className="grow">
          <b>{FORMATS[job.format]}</b>
          <p className="hint">
            <When at={job.requested_at} />
          </p>
        </div>
        {isUnfinished(job) && (
          <Badge tone="busy">
            <span className="dot" />
            {job.status === "queued" ? "Queued" : "Writing"}
          </Badge>
        )}
      </div>
      {job.error && <Notice tone="bad">{sentence(job.error)}</Notice>}
    </li>
  );
}
