import { useNextRuns } from "../api/queries";
import type { Schedule } from "../api/schema";
import { sentence, zonedTime } from "../text/format";
import { useSettled } from "../ui/settled";

/** When the schedule would fire, by the server's reckoning. */
export function NextRuns({ schedule }: { schedule: Schedule }) {
  const asked = useSettled(schedule);
  const { data, error } = useNextRuns(asked);
  const isCurrent = asked === schedule;
  return (
    <div className="next-runs" role="status" aria-label="Next runs">
      {isCurrent && error ? (
        <p className="problem">{sentence(error.message)}</p>
      ) : (
        <>
          <b>Next runs</b>
          {isCurrent &&
            data?.map((at) => (
              <time key={at} className="line muted" dateTime={at}>
                {zonedTime(at, schedule.timezone)}
              </time>
            ))}
        </>
      )}
    </div>
  );
}
