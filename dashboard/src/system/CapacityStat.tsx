import type { Capacity } from "../api/schema";
import { bytes, percent } from "../text/format";
import { Meter } from "../ui/Meter";
import { Stat } from "../ui/Stat";

export function CapacityStat({ label, capacity }: { label: string; capacity: Capacity }) {
  const used = 1 - capacity.free_bytes / capacity.total_bytes;
  return (
    <Stat label={label} value={bytes(capacity.free_bytes)}>
      {percent(used)} of {bytes(capacity.total_bytes)} in use
      <Meter share={used} tone={capacity.is_low ? "bad" : "good"} />
    </Stat>
  );
}
