import type { Lead } from "../api/schema";
import { Badge } from "../ui/Badge";

/** What keeps a lead out of the exports, and whether it is still listed. */
export function LeadFlags({ lead }: { lead: Lead }) {
  return (
    <span className="flags">
      {lead.suppressed && <Badge tone="bad">Suppressed</Badge>}
      {lead.closed && <Badge>Closed for good</Badge>}
      {lead.no_solicitation && <Badge tone="warn">Refuses offers</Badge>}
      {lead.listed === false && (
        <Badge>{lead.from_old_search ? "From an old search" : "No longer listed"}</Badge>
      )}
      {lead.duplicate_of && (
        <Badge>{lead.duplicate_of === "crm" ? "In your CRM" : "In another campaign"}</Badge>
      )}
    </span>
  );
}
