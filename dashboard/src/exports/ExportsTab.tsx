import { FileSpreadsheet } from "lucide-react";
import { useExports } from "../api/queries";
import type { CampaignDetail } from "../api/schema";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ExportEntry } from "./ExportEntry";
import { JobEntry } from "./JobEntry";

export function ExportsTab({ campaign: { name, quality } }: { campaign: CampaignDetail }) {
  return (
    <Loaded query={useExports(name)}>
      {({ jobs, batches }) => {
        const written = jobs.filter((job) => job.status === "succeeded");
        // A job's file holds its last batch.
        const jobOf = new Map(
          written.map((job) => [batches.find(({ path }) => path.includes(job.job_id)), job]),
        );
        const entries = [
          ...jobs
            .filter((job) => !written.includes(job))
            .map((job) => ({
              at: job.requested_at,
              node: <JobEntry key={job.job_id} job={job} />,
            })),
          ...batches.map((batch) => ({
            at: batch.exported_at,
            node: (
              <ExportEntry key={batch.export_id} name={name} batch={batch} job={jobOf.get(batch)} />
            ),
          })),
        ].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
        return entries.length ? (
          <>
            <p className="muted">
              An export's leads are no longer new. They are again if you undo it, or if its file
              expires after 7 days without a download.
            </p>
            <ul className="card entries" aria-label="Exports" aria-live="polite">
              {entries.map((entry) => entry.node)}
            </ul>
          </>
        ) : (
          <Empty icon={FileSpreadsheet} title="No exports yet">
            {quality
              ? "Choose Export above, and the file waits here for you."
              : "You can export once the first run has finished."}
          </Empty>
        );
      }}
    </Loaded>
  );
}
