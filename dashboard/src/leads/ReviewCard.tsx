import { Merge, Split } from "lucide-react";
import { Link } from "wouter";
import type { Review } from "../api/schema";
import { sentence } from "../text/format";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { toast } from "../ui/Toast";
import { useDecision } from "./decision";
import { LeadFacts } from "./LeadFacts";

const CHOICES = [
  ["split", "Keep apart", Split],
  ["merge", "Merge", Merge],
] as const;

export function ReviewCard({ name, review }: { name: string; review: Review }) {
  const { lead, other_lead, reason } = review;
  const decide = useDecision(name, lead.lead_id, other_lead.lead_id, (decision) =>
    toast(decision === "merge" ? "The next run merges them." : "They stay apart."),
  );
  return (
    <Card title="One business, or two?" hint={sentence(reason)}>
      <div className="pair">
        {[lead, other_lead].map((each) => (
          <div key={each.lead_id} className="inset stack close">
            <Link href={`/campaigns/${name}/leads?lead=${encodeURIComponent(each.lead_id)}`}>
              <b>{each.name ?? "Unnamed"}</b>
            </Link>
            <LeadFacts lead={each} />
          </div>
        ))}
      </div>
      <div className="row buttons">
        {CHOICES.map(([decision, label, icon]) => (
          <Button
            key={decision}
            icon={icon}
            busy={decide.isPending}
            onClick={() => decide.mutate(decision, { onError: toast })}
          >
            {label}
          </Button>
        ))}
      </div>
    </Card>
  );
}
