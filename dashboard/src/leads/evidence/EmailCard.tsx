import type { Evidence } from "../../api/schema";
import { joined, percent } from "../../text/format";
import { EMAIL_STATUSES, emailChoice, foundAs, verdictReason } from "../../text/words";
import { ActionButton } from "../../ui/ActionButton";
import { Badge } from "../../ui/Badge";
import { Card } from "../../ui/Card";
import { Facts } from "../../ui/Facts";
import { WebLink } from "../../ui/WebLink";
import { correct } from "../correction";
import { Snippet } from "./Snippet";

export function EmailCard({ name, evidence }: { name: string; evidence: Evidence }) {
  const { lead, emails } = evidence;
  return (
    <Card title="Emails">
      <ul className="entries">
        {emails.map((each) => {
          const [verdict, tone] = EMAIL_STATUSES[each.email_status];
          return (
            <li key={each.email} className="stack close">
              <div className="row">
                <b className="grow">{each.email}</b>
                <Badge tone={tone}>{verdict}</Badge>
                {!each.chosen && each.reason !== "bounced" && (
                  <ActionButton
                    aria-label={`Use ${each.email}`}
                    act={() => correct(name, lead.lead_id, { email: each.email })}
                  >
                    Use this
                  </ActionButton>
                )}
              </div>
              {each.snippet && <Snippet text={each.snippet} marked={each.email} />}
              <Facts
                facts={{
                  [each.chosen ? "Chosen" : "Passed over"]: emailChoice(each.reason),
                  Verdict: verdictReason(each.status_reason),
                  "Found on": each.source_url ? (
                    <WebLink url={each.source_url} />
                  ) : (
                    each.reason !== "given_by_user" && "The listing"
                  ),
                  "Found as": joined([
                    each.method && foundAs(each.method),
                    each.confidence !== null && `${percent(each.confidence)} confidence`,
                  ]),
                }}
              />
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
