import { Split } from "lucide-react";
import type { Evidence } from "../../api/schema";
import { dateTime, joined, sentence } from "../../text/format";
import { ActionButton } from "../../ui/ActionButton";
import { Card } from "../../ui/Card";
import { decide } from "../decision";

export function ListingCard({ name, evidence }: { name: string; evidence: Evidence }) {
  const { lead, listings, merges, field_sources } = evidence;
  const numberOf = (id: string) => listings.findIndex((each) => each.listing_id === id) + 1;
  const givenBy = (id: string) =>
    Object.keys(field_sources).filter((field) => field_sources[field] === id);
  const isMerged = listings.length > 1;
  return (
    <Card
      title={isMerged ? "Merged listings" : "Listing"}
      hint={`First seen ${dateTime(lead.first_seen)}`}
    >
      <ul className="entries">
        {listings.map((each, index) => (
          <li key={each.listing_id}>
            {isMerged && `${index + 1}. `}
            <b>{each.name ?? "Unnamed"}</b>
            <p className="hint">
              {joined([
                `From ${each.source}`,
                each.listed === false && "no longer listed",
                each.address,
                each.city,
                each.phone,
                each.email,
                each.website,
              ])}
            </p>
            <p className="hint">
              {isMerged &&
                givenBy(each.listing_id).length > 0 &&
                `Gave the lead's ${givenBy(each.listing_id).join(", ").replaceAll("_", " ")}.`}
            </p>
          </li>
        ))}
        {merges.map((merge) => (
          <li key={`${merge.listing_id} ${merge.other_listing_id}`} className="spread">
            <div className="grow">
              <b>
                Why {numberOf(merge.listing_id)} and {numberOf(merge.other_listing_id)} are one
              </b>
              <p className="hint">{sentence(merge.reason)}</p>
            </div>
            <ActionButton
              icon={Split}
              act={() =>
                decide(name, {
                  decision: "split",
                  first_id: merge.listing_id,
                  second_id: merge.other_listing_id,
                })
              }
            >
              Split
            </ActionButton>
          </li>
        ))}
      </ul>
    </Card>
  );
}
