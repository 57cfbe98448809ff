import type { RunQuality } from "../api/schema";
import { count, counted, joined, percent } from "../text/format";
import { Stat } from "../ui/Stat";

export function QualityStat({ last, checks }: { last: RunQuality; checks: number }) {
  const { failed_checks: failed, skipped_checks: skipped } = last;
  const passed = checks - failed - skipped;
  const verdict = failed
    ? `${counted(failed, "check")} failed`
    : `${counted(passed, "check")} passed`;
  return (
    <Stat label="Quality score" value={percent(last.score)}>
      {failed || skipped
        ? joined([verdict, skipped > 0 && `${count(skipped)} skipped`], ", ")
        : "every check passed"}
    </Stat>
  );
}
