import type { Quality } from "../api/schema";
import { Bars } from "../ui/Bars";
import { Card } from "../ui/Card";

const STEPS = [
  ["listings", "Listings"],
  ["sites", "Websites"],
  ["sites_reached", "Sites read"],
  ["emails_found", "Emails found"],
  ["listings_with_email", "Listings with a valid email"],
] as const;

export function FunnelCard({
  list,
  quality: { funnel, leads },
}: {
  list: string;
  quality: Quality;
}) {
  const last = { label: "Leads with an email", value: leads.has_email, href: `${list}?email=yes` };
  const isMixed = funnel && !funnel.stages_agree;
  const hint = isMixed
    ? "These counts come from different runs."
    : "From listings to leads. The last step leaves out suppressed ones.";
  return (
    <Card title="Funnel" hint={hint}>
      {funnel ? (
        <div className="funnel">
          <Bars bars={[...STEPS.map(([key, label]) => ({ label, value: funnel[key] })), last]} />
        </div>
      ) : (
        <p className="muted">It is counted at the end of a run.</p>
      )}
    </Card>
  );
}
