import { useState } from "react";
import { useTimeZones } from "../api/queries";
import type { Schedule } from "../api/schema";
import { cronOf, DAYS, rhythmOf, type Rhythm } from "../text/cron";
import { SelectField } from "../ui/fields/SelectField";
import { TextField } from "../ui/fields/TextField";
import { NextRuns } from "./NextRuns";

const EVERY = {
  day: "Every day",
  week: "Every week",
  month: "On the 1st of each month",
  custom: "By a cron expression",
};
const WEEKDAYS: Record<string, string> = Object.fromEntries(DAYS.entries());
const USUAL = "0 6 * * 1";
const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

interface Props {
  /** What comes before `cron` in the request's field names. */
  prefix: string;
  schedule: Schedule | null;
  onChange: (schedule: Schedule | null) => void;
}

export function ScheduleFields({ prefix, schedule, onChange }: Props) {
  const [rhythm, setRhythm] = useState(rhythmOf(schedule?.cron ?? USUAL));
  const zone = schedule?.timezone ?? OWN_ZONE;
  const zones = new Set(useTimeZones().data).add(zone);
  function change(changes: Partial<Rhythm>) {
    const next = { ...rhythm, ...changes };
    const isKept = next.every === "custom" || !next.time;
    const cron = isKept ? (schedule?.cron ?? USUAL) : cronOf(next);
    setRhythm(next);
    onChange({ cron, timezone: zone });
  }
  return (
    <div className="fields">
      <SelectField
        label="Runs"
        blank="Only when started"
        options={EVERY}
        value={schedule && rhythm.every}
        onChange={(every) => (every ? change({ every }) : onChange(null))}
      />
      {schedule && (
        <>
          {rhythm.every === "week" && (
            <SelectField
              label="Day"
              options={WEEKDAYS}
              value={rhythm.weekday}
              onChange={(weekday) => change({ weekday })}
            />
          )}
          {rhythm.every === "custom" ? (
            <TextField
              label="Cron expression"
              name={`${prefix}cron`}
              hint="Minute, hour, day, month, weekday."
              value={schedule.cron}
              onChange={(cron) => onChange({ ...schedule, cron })}
            />
          ) : (
            <TextField
              label="Time"
              name={`${prefix}cron`}
              type="time"
              required
              value={rhythm.time}
              onChange={(time) => change({ time })}
            />
          )}
          <SelectField
            label="Time zone"
            name={`${prefix}timezone`}
            options={Object.fromEntries(
              [...zones].map((each) => [each, each.replaceAll("_", " ")]),
            )}
            value={zone}
            onChange={(timezone) => onChange({ ...schedule, timezone })}
          />
          <NextRuns schedule={schedule} />
        </>
      )}
    </div>
  );
}
