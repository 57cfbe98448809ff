import { ClipboardList } from "lucide-react";
import { useAudit } from "../api/queries";
import type { AuditEntry } from "../api/schema";
import { dateTime, joined, spelled } from "../text/format";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { CampaignFilter } from "./CampaignFilter";
import { describeValue } from "../text/values";

const COLUMNS: Column<AuditEntry>[] = [
  { header: "Action", kind: "tight", cell: (entry) => <b>{spelled(entry.action)}</b> },
  { header: "Time", kind: "tight", cell: (entry) => dateTime(entry.happened_at, "medium") },
  { header: "Campaign", kind: "tight", cell: (entry) => entry.campaign },
  {
    header: "Details",
    kind: "wide",
    cell: ({ details }) =>
      joined(Object.entries(details).map(([key, value]) => describeValue({ [key]: value }))),
  },
];

export function AuditTab() {
  const url = useUrlState();
  return (
    <>
      <div className="toolbar">
        <CampaignFilter />
      </div>
      <Loaded query={useAudit({ campaign: url.get("campaign"), ...url.paging })}>
        {({ items, total }) =>
          total ? (
            <>
              <Table label="Audit" columns={COLUMNS} rows={items} />
              <Pager total={total} noun="action" />
            </>
          ) : (
            <Empty icon={ClipboardList} title="Nothing recorded">
              Exports, suppressions, erasures and changes to campaigns are listed here.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
