import { FileSpreadsheet } from "lucide-react";
import { useExports } from "../api/queries";
import type { CampaignDetail } from "../api/schema";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ExportEntry } from "./ExportEntry";

export function ExportsTab({ campaign }: { campaign: CampaignDetail }) {
  return (
    <Loaded query={useExports(campaign.name)}>
      {(jobs) =>
        jobs.length ? (
          <ul className="card entries" aria-label="Exports" aria-live="polite">
            {jobs.map((job) => (
              <ExportEntry key={job.job_id} job={job} />
            ))}
          </ul>
        ) : (
          <Empty icon={FileSpreadsheet} title="No exports yet">
            {campaign.quality
              ? "Choose Export above, and the file waits here for you."
              : "You can export once the first run has finished."}
          </Empty>
        )
      }
    </Loaded>
  );
}
