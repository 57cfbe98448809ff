import type { Lead } from "../api/schema";
import { Badge } from "../ui/Badge";

const TONES = { A: "good", B: "busy", C: "warn", D: "neutral" } as const;

export function Score({ lead: { score, tier } }: { lead: Lead }) {
  return (
    <Badge tone={TONES[tier]}>
      <span className="unseen">Tier</span> {tier} · {score}
    </Badge>
  );
}
