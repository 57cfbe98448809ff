import { useState } from "react";
import type { Schedule } from "../api/schema";
import { cronOf, DAYS, rhythmOf, type Rhythm } from "../text/cron";
import { SelectField } from "../ui/fields/SelectField";
import { TextField } from "../ui/fields/TextField";

const EVERY = {
  day: "Every day",
  week: "Every week",
  month: "On the 1st of each month",
  custom: "By a cron expression",
};
const WEEKDAYS: Record<string, string> = Object.fromEntries(DAYS.entries());
const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

interface Props {
  /** What comes before `cron` in the request's field names. */
  prefix: string;
  schedule: Schedule | null;
  onChange: (schedule: Schedule | null) => void;
}

export function ScheduleFields({ prefix, schedule, onChange }: Props) {
  const [rhythm, setRhythm] = useState(rhythmOf(schedule?.cron ?? "0 6 * * 1"));
  function change(changes: Partial<Rhythm>) {
    const next = { ...rhythm, ...changes };
    const cron = next.every === "custom" && schedule ? schedule.cron : cronOf(next);
    setRhythm(next);
    onChange({ cron, timezone: schedule?.timezone ?? OWN_ZONE });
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
              value={rhythm.time}
              onChange={(time) => change({ time })}
            />
          )}
          <TextField
            label="Time zone"
            name={`${prefix}timezone`}
            value={schedule.timezone}
            onChange={(timezone) => onChange({ ...schedule, timezone })}
          />
        </>
      )}
    </div>
  );
}
