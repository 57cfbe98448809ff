import type { CampaignStatus } from "../api/schema";
import { STATUSES } from "../text/words";
import { Badge } from "../ui/Badge";

export function StatusBadge({ status }: { status: CampaignStatus }) {
  const [label, tone] = STATUSES[status];
  return (
    <Badge tone={tone}>
      <span className="dot" />
      {label}
    </Badge>
  );
}
