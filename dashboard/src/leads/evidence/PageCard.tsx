import type { Evidence } from "../../api/schema";
import { dateTime, joined, sentence, spelled } from "../../text/format";
import { SITE_MATCHES, SITE_STATUSES } from "../../text/words";
import { Badge } from "../../ui/Badge";
import { Card } from "../../ui/Card";
import { Facts } from "../../ui/Facts";
import { WebLink } from "../../ui/WebLink";

export function PageCard({ evidence }: { evidence: Evidence }) {
  const { lead, pages, contact_form_url, social_links } = evidence;
  const profiles = social_links.map((url) => (
    <p key={url}>
      <WebLink url={url} />
    </p>
  ));
  const match = lead.site_match && SITE_MATCHES[lead.site_match];
  return (
    <Card title="Pages">
      <ul className="entries">
        {match && (
          <li className="spread">
            <p className="grow">{sentence(lead.site_match_reason ?? "")}</p>
            <Badge tone={match[1]}>{match[0]}</Badge>
          </li>
        )}
        {pages.map(({ url, role, status, http_status, reason, fetched_at }, index) => (
          <li key={index} className="spread">
            <div className="grow">
              {url && <WebLink url={url} />}
              <p className="hint">
                {joined([
                  spelled(role),
                  !!http_status && `HTTP ${http_status}`,
                  reason,
                  fetched_at && dateTime(fetched_at),
                ])}
              </p>
            </div>
            <Badge tone={status === "ok" ? "good" : "warn"}>{SITE_STATUSES[status]}</Badge>
          </li>
        ))}
        {!pages.length && (
          <li className="muted">
            None were asked for: {SITE_STATUSES[lead.site_status].toLowerCase()}.
          </li>
        )}
      </ul>
      <Facts
        facts={{
          "Contact form": contact_form_url && <WebLink url={contact_form_url} />,
          Profiles: profiles.length > 0 && profiles,
        }}
      />
    </Card>
  );
}
