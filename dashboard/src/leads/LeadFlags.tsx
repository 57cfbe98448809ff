import type { Lead } from "../api/schema";
import { Badge } from "../ui/Badge";

/** What keeps a lead out of the exports. */
export function LeadFlags({ lead }: { lead: Lead }) {
  return (
    <span className="flags">
      {lead.suppressed && <Badge tone="bad">Suppressed</Badge>}
      {lead.closed && <Badge>Closed for good</Badge>}
      {lead.no_solicitation && <Badge tone="warn">Refuses offers</Badge>}
      {lead.duplicate_of && (
        <Badge>{lead.duplicate_of === "crm" ? "In your CRM" : "In another campaign"}</Badge>
      )}
    </span>
  );
}
