import { SearchX, Users } from "lucide-react";
import { useLeads } from "../api/queries";
import type { CampaignDetail } from "../api/schema";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { useUrlState } from "../ui/urlState";
import { EvidenceDrawer } from "./EvidenceDrawer";
import { useLeadQuery } from "./leadQuery";
import { LeadTable } from "./LeadTable";
import { LeadToolbar } from "./LeadToolbar";

export function LeadsTab({ campaign: { name, quality } }: { campaign: CampaignDetail }) {
  const url = useUrlState();
  const { query, isFiltered, clear } = useLeadQuery();
  const leads = useLeads(name, query);
  const opened = url.get("lead");
  const nothing = isFiltered ? (
    <Empty
      icon={SearchX}
      title="No lead matches"
      action={<Button onClick={clear}>Clear the filters</Button>}
    >
      Try fewer words or fewer filters.
    </Empty>
  ) : (
    <Empty icon={Users} title="No leads yet">
      {quality
        ? "The last run found no listings."
        : "They show here when the first run has finished."}
    </Empty>
  );
  return (
    <>
      <LeadToolbar name={name} />
      <Loaded query={leads}>
        {({ items, total }) =>
          total ? (
            <>
              <LeadTable leads={items} stale={leads.isPlaceholderData} />
              <Pager total={total} noun="lead" />
            </>
          ) : (
            nothing
          )
        }
      </Loaded>
      {opened && (
        <EvidenceDrawer name={name} leadId={opened} onClose={() => url.set({ lead: null })} />
      )}
    </>
  );
}
