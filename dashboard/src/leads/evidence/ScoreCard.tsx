import type { Evidence } from "../../api/schema";
import { spelled } from "../../text/format";
import { Bars } from "../../ui/Bars";
import { Card } from "../../ui/Card";

export function ScoreCard({ evidence: { lead, score_parts } }: { evidence: Evidence }) {
  const bars = Object.entries(score_parts)
    .filter(([part, points]) => part !== "cap" || points !== 0)
    .map(([part, value]) => ({
      label: part === "cap" ? "Held down: closed or dead" : spelled(part),
      value,
    }));
  return (
    <Card title="Score" hint={`${lead.score} of 100, from these parts.`}>
      <Bars bars={bars} />
    </Card>
  );
}
