import type { Quality } from "../api/schema";
import { noEmailReason, siteStatus } from "../text/words";
import { Bars } from "../ui/Bars";
import { Card } from "../ui/Card";
import { ChangesCard } from "./ChangesCard";
import { Checks } from "./Checks";
import { FunnelCard } from "./FunnelCard";
import { Headline } from "./Headline";
import { Reach } from "./Reach";
import { Trend } from "./Trend";
import { Yields } from "./Yields";

export function LeadResults({ name, quality }: { name: string; quality: Quality }) {
  const leads = `/campaigns/${name}/leads`;
  const blanks = quality.leads.no_email_reason.map((each) => ({
    label: noEmailReason(each.name),
    value: each.count,
    href: `${leads}?reason=${each.name}`,
  }));
  const errors = quality.leads.site_status.map((each) => ({
    label: siteStatus(each.name),
    value: each.count,
    href: `${leads}?site=${each.name}`,
  }));
  return (
    <>
      <ChangesCard name={name} listed={quality.leads.change} />
      <Headline list={leads} quality={quality} />
      <div className="pair">
        <FunnelCard list={leads} quality={quality} />
        <Card
          title="Why leads have no email"
          hint="Every blank has a reason. Choose one to see its leads."
        >
          {blanks.length ? (
            <Bars bars={blanks} tone="warn" />
          ) : (
            <p className="muted">No lead lacks an email.</p>
          )}
        </Card>
        <Trend history={quality.history} />
        <Card
          title="Errors by kind"
          hint="Leads whose site could not be read. The next run tries again."
        >
          {errors.length ? (
            <Bars bars={errors} tone="bad" />
          ) : (
            <p className="muted">No site failed.</p>
          )}
        </Card>
        <Checks checks={quality.checks} />
        <Reach freshness={quality.freshness} overlaps={quality.overlaps} />
      </div>
      {quality.sources.length > 0 && <Yields sources={quality.sources} />}
    </>
  );
}
