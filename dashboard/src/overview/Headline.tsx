import type { Quality } from "../api/schema";
import { count, counted, percent } from "../text/format";
import { Stat } from "../ui/Stat";
import { QualityStat } from "./QualityStat";

export function Headline({ quality: { funnel, history } }: { quality: Quality }) {
  const last = history.at(-1)!;
  const withEmail = funnel?.leads_with_email;
  return (
    <div className="stats">
      <Stat label="Leads" value={count(last.row_count)}>
        {funnel && `from ${counted(funnel.listings, "listing")}`}
      </Stat>
      <Stat label="With an email" value={percent(last.email_yield)}>
        {withEmail !== undefined && counted(withEmail, "lead")}
      </Stat>
      <Stat label="Sites read" value={percent(funnel && funnel.sites_reached / funnel.sites)}>
        {funnel && `${count(funnel.sites_reached)} of ${count(funnel.sites)}`}
      </Stat>
      <QualityStat last={last} />
    </div>
  );
}
