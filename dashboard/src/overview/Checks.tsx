import type { Check } from "../api/schema";
import { DagsterLink } from "../system/DagsterLink";
import { count, counted, joined, percent } from "../text/format";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";

export function Checks({ checks }: { checks: Check[] }) {
  const last = checks.at(-1)?.asset;
  const lineage = `/assets/${last}?view=lineage&lineageScope=upstream&lineageDepth=9`;
  return (
    <Card
      title="Checks"
      hint={joined(
        [
          "The latest score of each table.",
          checks.some(({ passed }) => passed === null) &&
            "A skipped check had nothing to measure, or ran offline.",
        ],
        " ",
      )}
      action={<DagsterLink path={lineage}>Lineage</DagsterLink>}
    >
      <ul className="entries">
        {checks.map(({ asset, score, passed, row_count, quarantined_count, parts }) => (
          <li key={asset} className="spread">
            <div className="grow">
              <code>{asset}</code>
              <p className="hint">
                {joined([
                  counted(row_count, "row"),
                  quarantined_count > 0 && `${count(quarantined_count)} quarantined`,
                  ...Object.entries(parts).map(([part, share]) => `${part} ${percent(share)}`),
                ])}
              </p>
            </div>
            {passed === null ? (
              <Badge>Skipped</Badge>
            ) : (
              <Badge tone={passed ? "good" : "bad"}>
                {joined([!passed && "Failed", percent(score)])}
              </Badge>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
