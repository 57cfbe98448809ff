import { Merge, Split } from "lucide-react";
import { Link, useSearch } from "wouter";
import type { Review } from "../api/schema";
import { sentence } from "../text/format";
import { ActionButton } from "../ui/ActionButton";
import { Card } from "../ui/Card";
import { decide } from "./decision";
import { LeadFacts } from "./LeadFacts";

const CHOICES = [
  ["split", "Keep apart", Split],
  ["merge", "Merge", Merge],
] as const;

export function ReviewCard({ name, review }: { name: string; review: Review }) {
  const { lead, other_lead, reason } = review;
  const search = useSearch();
  function opening(leadId: string) {
    const params = new URLSearchParams(search);
    params.set("lead", leadId);
    return `/campaigns/${name}/duplicates?${params}`;
  }
  const ids = { first_id: lead.lead_id, second_id: other_lead.lead_id };
  return (
    <Card title="One business, or two?" hint={sentence(reason)}>
      <div className="pair">
        {[lead, other_lead].map((each) => (
          <div key={each.lead_id} className="inset stack close">
            <Link href={opening(each.lead_id)}>
              <b>{each.name ?? "Unnamed"}</b>
            </Link>
            <LeadFacts lead={each} />
          </div>
        ))}
      </div>
      <div className="row buttons">
        {CHOICES.map(([decision, label, icon]) => (
          <ActionButton key={decision} icon={icon} act={() => decide(name, { decision, ...ids })}>
            {label}
          </ActionButton>
        ))}
      </div>
    </Card>
  );
}
