import { BellOff } from "lucide-react";
import { Link } from "wouter";
import { useAlerts } from "../api/queries";
import type { Alert } from "../api/schema";
import { counted, joined } from "../text/format";
import { ALERT_KINDS } from "../text/words";
import { Badge } from "../ui/Badge";
import { Empty } from "../ui/Empty";
import { Filter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { PageHeader } from "../ui/PageHeader";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { When } from "../ui/When";
import { AlertRunLink } from "./AlertRunLink";
import { CampaignFilter } from "./CampaignFilter";
import { DismissButton } from "./DismissButton";

// The most that the API gives.
const MOST_ALERTS = 1000;
const COLUMNS: Column<Alert>[] = [
  {
    header: "Alert",
    kind: "wide",
    cell: (alert) => (
      <>
        <b>{ALERT_KINDS[alert.kind]}</b>
        <p className="muted">{alert.message}</p>
        <AlertRunLink alert={alert} />
      </>
    ),
  },
  {
    header: "Campaign",
    cell: ({ campaign }) => <Link href={`/campaigns/${campaign}`}>{campaign}</Link>,
  },
  {
    header: "Raised",
    kind: "tight",
    cell: (alert) => (
      <>
        <When at={alert.raised_at} />
        <p className="hint">
          {joined([alert.run_path && counted(alert.runs, "run"), alert.sent_at && "sent"])}
        </p>
      </>
    ),
  },
  {
    header: "State",
    kind: "actions",
    cell: (alert) => {
      if (alert.resolved_at) return <Badge tone="good">Resolved</Badge>;
      return alert.dismissed_at ? <Badge>Dismissed</Badge> : <DismissButton alert={alert} />;
    },
  },
];

export function AlertsPage() {
  const url = useUrlState();
  const only_open = url.get("show") !== "all";
  return (
    <>
      <PageHeader title="Alerts">
        Raised once for each cause, and resolved when what failed has succeeded.
      </PageHeader>
      <div className="toolbar">
        <Filter param="show" label="State" any="Open" options={{ all: "Open and closed" }} />
        <CampaignFilter />
      </div>
      <Loaded query={useAlerts({ only_open, campaign: url.get("campaign"), limit: MOST_ALERTS })}>
        {(alerts) =>
          alerts.length ? (
            <Table
              label="Alerts"
              columns={COLUMNS}
              rows={alerts}
              rowKey={(alert) => String(alert.alert_id)}
            />
          ) : (
            <Empty icon={BellOff} title={only_open ? "No open alerts" : "No alerts"}>
              A failed run or check, many blocked sites or a fall in yield would show here.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
