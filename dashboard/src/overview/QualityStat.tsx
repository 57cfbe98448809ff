import type { RunQuality } from "../api/schema";
import { counted, percent } from "../text/format";
import { Stat } from "../ui/Stat";

export function QualityStat({ last }: { last: RunQuality }) {
  return (
    <Stat label="Quality score" value={percent(last.score)}>
      {last.failed_checks ? `${counted(last.failed_checks, "check")} failed` : "every check passed"}
    </Stat>
  );
}
