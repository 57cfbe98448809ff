import { SearchX, Users } from "lucide-react";
import { useLeads } from "../api/queries";
import type { CampaignDetail } from "../api/schema";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Filter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { SearchBox } from "../ui/SearchBox";
import { useUrlState } from "../ui/urlState";
import { EvidenceDrawer } from "./EvidenceDrawer";
import { FILTERS, SORTS, useLeadQuery } from "./leadQuery";
import { LeadTable } from "./LeadTable";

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
      <div className="toolbar" role="search">
        <SearchBox label="Search leads" placeholder="Name, email, phone, town…" />
        <Filter param="email" label="Email" any="Email" options={FILTERS.email} />
        <Filter param="phone" label="Phone" any="Phone" options={FILTERS.phone} />
        <Filter param="tier" label="Tier" any="Tier" options={FILTERS.tier} />
        <Filter param="site" label="Site" any="Site" options={FILTERS.site} />
        <Filter param="reason" label="Why no email" any="Why no email" options={FILTERS.reason} />
        <Filter
          param="sort"
          label="Sort by"
          any="Best score first"
          options={SORTS}
          resets="order"
        />
        {isFiltered && (
          <Button look="quiet" onClick={clear}>
            Clear
          </Button>
        )}
      </div>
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
