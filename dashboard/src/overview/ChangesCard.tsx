import { Fragment } from "react";
import { Link } from "wouter";
import { useChanges } from "../api/queries";
import type { Tally } from "../api/schema";
import { count } from "../text/format";
import { CHANGES } from "../text/words";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { When } from "../ui/When";

export function ChangesCard({ name, listed }: { name: string; listed: Tally[] }) {
  const changes = useChanges(name).data;
  if (!changes?.built_at) return null;
  return (
    <Card title="What the last run changed" hint={<When at={changes.built_at} />}>
      <div className="row">
        {changes.counts.map(({ change, count: changed }) => {
          const [label, tone] = CHANGES[change];
          const leads = listed.find((each) => each.name === change)?.count ?? 0;
          const described = (n: number) => `${count(n)} ${label.toLowerCase()}`;
          return (
            <Fragment key={change}>
              {leads > 0 && (
                <Link
                  className={`badge change ${tone}`}
                  href={`/campaigns/${name}/leads?change=${change}`}
                >
                  {described(leads)}
                </Link>
              )}
              {changed > leads && (
                <Badge>{described(changed - leads)}, now merged or dropped</Badge>
              )}
            </Fragment>
          );
        })}
        {!changes.counts.length && <p className="muted">Nothing.</p>}
      </div>
    </Card>
  );
}
