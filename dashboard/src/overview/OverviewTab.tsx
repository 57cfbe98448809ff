import { ChartNoAxesColumn } from "lucide-react";
import { useAlerts, useQuality } from "../api/queries";
import type { Alert, CampaignDetail } from "../api/schema";
import { CatalogueResults } from "../catalogue/CatalogueResults";
import { LiveRun } from "../runs/LiveRun";
import { AlertNotice } from "../system/AlertNotice";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { LeadResults } from "./LeadResults";
import { NoListings } from "./NoListings";

export function OverviewTab({ campaign }: { campaign: CampaignDetail }) {
  const { name, status } = campaign;
  const Results = campaign.kind === "leads" ? LeadResults : CatalogueResults;
  const alerts = useAlerts({ campaign: name, only_open: true }).data ?? [];
  const isShownAbove = ({ kind, run_id }: Alert) =>
    kind === "run_failed" && status === "failed" && run_id === campaign.run?.run_id;
  return (
    <>
      <LiveRun campaign={campaign} />
      {alerts
        .filter((alert) => !isShownAbove(alert))
        .map((alert) => (
          <AlertNotice key={alert.alert_id} alert={alert} />
        ))}
      <Loaded query={useQuality(name)}>
        {(quality) =>
          campaign.kind === "leads" && status === "succeeded" && quality.funnel?.listings === 0 ? (
            <NoListings name={name} runId={campaign.run!.run_id} />
          ) : quality.history.length ? (
            <Results name={name} quality={quality} />
          ) : (
            <Empty icon={ChartNoAxesColumn} title="No results yet">
              They show here when the first run has finished.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
