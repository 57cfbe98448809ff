import type { Funnel } from "../api/schema";
import { Bars } from "../ui/Bars";
import { Card } from "../ui/Card";

const STEPS = [
  ["listings", "Listings"],
  ["sites", "Websites"],
  ["sites_reached", "Sites read"],
  ["emails_found", "Emails found"],
  ["listings_with_email", "Listings with a valid email"],
  ["leads_with_email", "Unique leads with an email"],
] as const;

export function FunnelCard({ funnel }: { funnel: Funnel | null }) {
  const isMixed = funnel && !funnel.stages_agree;
  const hint = isMixed
    ? "The last run did not finish, so these counts come from different runs."
    : "From listings to leads that you can write to.";
  return (
    <Card title="Funnel" hint={hint}>
      {funnel ? (
        <div className="funnel">
          <Bars bars={STEPS.map(([key, label]) => ({ label, value: funnel[key] }))} />
        </div>
      ) : (
        <p className="muted">It is counted at the end of a run.</p>
      )}
    </Card>
  );
}
