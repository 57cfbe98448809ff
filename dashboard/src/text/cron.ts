import type { Schedule } from "../api/schema";

export const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** A cron expression as the schedule form shows it. */
export interface Rhythm {
  every: "day" | "week" | "month" | "custom";
  /** HH:MM */
  time: string;
  weekday: string;
}

export function rhythmOf(cron: string): Rhythm {
  const plain = /^(\d\d?) (\d\d?) (?:(1) \* \*|\* \* (?:\*|([0-6])))$/.exec(cron);
  if (!plain) return { every: "custom", time: "06:00", weekday: "1" };
  const [, minute = "", hour = "", monthDay, weekday] = plain;
  return {
    every: monthDay ? "month" : weekday ? "week" : "day",
    time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`,
    weekday: weekday ?? "1",
  };
}

export function cronOf({ every, time, weekday }: Rhythm) {
  const [hour, minute] = time.split(":").map(Number);
  return `${minute} ${hour} ${every === "month" ? 1 : "*"} * ${every === "week" ? weekday : "*"}`;
}

export function describeSchedule({ cron, timezone = "UTC" }: Schedule) {
  const { every, time, weekday } = rhythmOf(cron);
  if (every === "custom") return `${cron} (${timezone})`;
  const days = { day: "Daily", week: `${DAYS[Number(weekday)]}s`, month: "Monthly on the 1st" };
  return `${days[every]} at ${time} (${timezone})`;
}
