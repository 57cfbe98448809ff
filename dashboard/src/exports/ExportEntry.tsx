import { Download, RotateCw, Undo2 } from "lucide-react";
import { answer, api } from "../api/client";
import type { Batch, BatchStatus, ExportJob } from "../api/schema";
import { counted, fileName, joined } from "../text/format";
import { describeLeftOut, type Tone } from "../text/words";
import { ActionButton } from "../ui/ActionButton";
import { Badge } from "../ui/Badge";
import { Notice } from "../ui/Notice";
import { When } from "../ui/When";
import { describeOptions, FORMATS } from "./choices";

const STATUSES: Record<BatchStatus, [string, Tone]> = {
  delivered: ["Delivered", "good"],
  waiting: ["Not downloaded", "warn"],
  undone: ["Undone", "neutral"],
};

interface Props {
  name: string;
  batch: Batch;
  /** The job that still keeps its file. */
  job?: ExportJob;
}

export function ExportEntry({ name, batch, job }: Props) {
  const [status, tone] = STATUSES[batch.status];
  const leftOut = describeLeftOut(batch.left_out);
  const named = { params: { path: { name, export_id: batch.export_id } } };
  const counts = batch.status !== "undone";
  return (
    <li className="stack close">
      <div className="spread">
        <div className="grow">
          <b>{joined([FORMATS[batch.format], counted(batch.row_count, "row")])}</b>{" "}
          <Badge tone={tone}>{status}</Badge>
          <p className="hint">
            <When at={batch.exported_at} />
            {" · "}
            {joined([
              fileName(batch.path),
              batch.repeats && "Written again",
              describeOptions(batch.options),
            ])}
          </p>
          {leftOut && <p className="hint">Left out: {leftOut}</p>}
        </div>
        <div className="row">
          {job && counts && (
            <a className="button" href={`/api/exports/${job.job_id}/file`} download>
              <Download />
              Download
            </a>
          )}
          <ActionButton
            icon={RotateCw}
            act={() => answer(api.POST("/api/campaigns/{name}/batches/{export_id}/again", named))}
          >
            Write again
          </ActionButton>
          {counts && (
            <ActionButton
              icon={Undo2}
              title="Its leads become new again"
              act={() => answer(api.POST("/api/campaigns/{name}/batches/{export_id}/undo", named))}
            >
              Undo
            </ActionButton>
          )}
        </div>
      </div>
      {job?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {job?.attribution && (
        <Notice>
          <b>Keep this credit with the file.</b> {job.attribution}
        </Notice>
      )}
    </li>
  );
}
