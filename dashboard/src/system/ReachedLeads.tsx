import type { ReachedLeads as Reached } from "../api/schema";
import { count, counted, joined } from "../text/format";
import { Notice } from "../ui/Notice";

/** The leads that a suppression would keep out, besides the one that the user has in mind. */
export function ReachedLeads({ reached, besides }: { reached: Reached; besides?: string }) {
  const named = reached.items.filter((each) => `${each.campaign} ${each.lead_id}` !== besides);
  const unnamed = reached.total - reached.items.length;
  const total = named.length + unnamed;
  if (!total) return !besides && <Notice>No stored lead has these contacts.</Notice>;
  return (
    <Notice tone="warn">
      <b>
        This {besides && "also "}keeps out {counted(total, besides ? "other lead" : "lead")}:
      </b>
      <ul>
        {named.map(({ campaign, lead_id, name, city }) => (
          <li key={`${campaign} ${lead_id}`}>{joined([name ?? "Unnamed", city, campaign])}</li>
        ))}
        {unnamed > 0 && <li>and {count(unnamed)} more</li>}
      </ul>
    </Notice>
  );
}
