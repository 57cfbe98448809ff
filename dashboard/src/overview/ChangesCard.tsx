import { Link } from "wouter";
import { useChanges } from "../api/queries";
import { CHANGES } from "../text/words";
import { Card } from "../ui/Card";
import { When } from "../ui/When";

export function ChangesCard({ name }: { name: string }) {
  const changes = useChanges(name).data;
  if (!changes?.built_at) return null;
  return (
    <Card title="What the last run changed" hint={<When at={changes.built_at} />}>
      <div className="row">
        {changes.counts.map(({ change, summary }) => (
          <Link
            key={change}
            className={`badge change ${CHANGES[change][1]}`}
            href={`/campaigns/${name}/leads?change=${change}`}
          >
            {summary}
          </Link>
        ))}
        {!changes.counts.length && <p className="muted">Nothing.</p>}
      </div>
    </Card>
  );
}
