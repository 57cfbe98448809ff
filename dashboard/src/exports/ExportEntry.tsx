import { Download } from "lucide-react";
import { isUnfinished } from "../api/queries";
import type { ExportJob } from "../api/schema";
import { count, counted, joined, sentence } from "../text/format";
import { leftOutReason } from "../text/words";
import { Badge } from "../ui/Badge";
import { Notice } from "../ui/Notice";
import { When } from "../ui/When";
import { FORMATS, PRESETS } from "./choices";

export function ExportEntry({ job }: { job: ExportJob }) {
  const { request, row_count } = job;
  const leftOut = Object.entries(job.left_out).map(
    ([reason, leads]) => `${count(leads)} ${leftOutReason(reason)}`,
  );
  return (
    <li className="stack close">
      <div className="spread">
        <div className="grow">
          <b>
            {joined([
              FORMATS[job.format],
              request.preset && PRESETS[request.preset],
              row_count !== null && counted(row_count, "row"),
            ])}
          </b>
          <p className="hint">
            <When at={job.requested_at} />
            {leftOut.length > 0 && ` · Left out: ${leftOut.join(", ")}`}
          </p>
        </div>
        {isUnfinished(job) && (
          <Badge tone="busy">
            <span className="dot" />
            {job.status === "queued" ? "Queued" : "Writing"}
          </Badge>
        )}
        {job.status === "succeeded" && (
          <a className="button" href={`/api/exports/${job.job_id}/file`} download>
            <Download />
            Download
          </a>
        )}
      </div>
      {job.error && <Notice tone="bad">{sentence(job.error)}</Notice>}
      {job.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {job.attribution && (
        <Notice>
          <b>Keep this credit with the file.</b> {job.attribution}
        </Notice>
      )}
    </li>
  );
}
