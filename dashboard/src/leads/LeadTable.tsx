import type { Lead } from "../api/schema";
import { joined } from "../text/format";
import { EMAIL_STATUSES, noEmailReason, siteStatus } from "../text/words";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { WebLink } from "../ui/WebLink";
import { LeadFlags } from "./LeadFlags";
import { naturalOrder, useLeadQuery, type SortKey } from "./leadQuery";
import { Score } from "./Score";

export function LeadTable({ leads, stale }: { leads: Lead[]; stale: boolean }) {
  const url = useUrlState();
  const { sort, order } = useLeadQuery().query;
  const sortBy = (key: SortKey) => ({
    order: key === sort ? order : undefined,
    toggle: () => {
      const next = key !== sort ? naturalOrder(key) : order === "asc" ? "desc" : "asc";
      url.filter({
        sort: key === "score" ? null : key,
        order: next === naturalOrder(key) ? null : next,
      });
    },
  });
  const columns: Column<Lead>[] = [
    {
      header: "Business",
      sort: sortBy("name"),
      cell: (lead) => (
        <>
          <button type="button" className="opener" onClick={() => url.set({ lead: lead.lead_id })}>
            {lead.name ?? "Unnamed"}
          </button>
          <LeadFlags lead={lead} />
          <p className="hint clipped">{joined([lead.contact_name, lead.category])}</p>
        </>
      ),
    },
    {
      header: "Email",
      cell: ({ email, email_status, no_email_reason }) => (
        <>
          {email ? (
            <p className="clipped" title={email}>
              {email}
            </p>
          ) : (
            <p className="muted">{noEmailReason(no_email_reason ?? "none")}</p>
          )}
          <p className="hint">{email && email_status && EMAIL_STATUSES[email_status][0]}</p>
        </>
      ),
    },
    { header: "Phone", kind: "tight", cell: (lead) => lead.phone },
    {
      header: "Website",
      cell: ({ website, site_status }) =>
        website && (
          <>
            <p className="clipped">
              <WebLink url={website} />
            </p>
            <p className="hint">{site_status !== "ok" && siteStatus(site_status)}</p>
          </>
        ),
    },
    { header: "Town", sort: sortBy("city"), cell: (lead) => lead.city },
    {
      header: "Score",
      kind: "tight",
      sort: sortBy("score"),
      cell: (lead) => <Score lead={lead} />,
    },
  ];
  return (
    <div className="leads">
      <Table
        label="Leads"
        columns={columns}
        rows={leads}
        rowKey={(lead) => lead.lead_id}
        stale={stale}
      />
    </div>
  );
}
