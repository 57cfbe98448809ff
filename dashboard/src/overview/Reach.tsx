import { Link } from "wouter";
import type { Quality } from "../api/schema";
import { counted, percent } from "../text/format";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { When } from "../ui/When";

const when = (at: string | null) => at && <When at={at} />;

export function Reach({ freshness, overlaps }: Pick<Quality, "freshness" | "overlaps">) {
  return (
    <div className="stack">
      {freshness && (
        <Card title="Freshness">
          <Facts
            facts={{
              "Leads built": when(freshness.leads_built_at),
              "Listings seen": when(freshness.listings_seen_at),
              "Oldest page": when(freshness.oldest_page_at),
              "No longer listed": counted(freshness.listings_missed, "listing"),
            }}
          />
        </Card>
      )}
      <Card title="Overlap" hint="Leads that another campaign has too.">
        <ul className="entries">
          {overlaps.map(({ other_campaign, shared_leads, overlap }) => (
            <li key={other_campaign} className="spread">
              <Link href={`/campaigns/${other_campaign}`}>{other_campaign}</Link>
              {counted(shared_leads, "lead")} · {percent(overlap)}
            </li>
          ))}
          {!overlaps.length && <li className="muted">None.</li>}
        </ul>
      </Card>
    </div>
  );
}
