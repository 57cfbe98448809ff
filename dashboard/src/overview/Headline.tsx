import { Link } from "wouter";
import type { Quality } from "../api/schema";
import { count, counted, percent } from "../text/format";
import { Stat } from "../ui/Stat";
import { QualityStat } from "./QualityStat";

export function Headline({ list, quality }: { list: string; quality: Quality }) {
  const { leads, funnel, history, checks } = quality;
  return (
    <div className="stats">
      <Stat label="Leads" value={<Link href={list}>{count(leads.total)}</Link>}>
        {funnel && `from ${counted(funnel.listings, "listing")}`}
      </Stat>
      <Stat label="With an email" value={percent(leads.has_email / leads.total)}>
        <Link href={`${list}?email=yes`}>{counted(leads.has_email, "lead")}</Link>
      </Stat>
      <Stat label="Sites read" value={percent(funnel && funnel.sites_reached / funnel.sites)}>
        {funnel && `${count(funnel.sites_reached)} of ${count(funnel.sites)}`}
      </Stat>
      <QualityStat last={history.at(-1)!} checks={checks.length} />
    </div>
  );
}
