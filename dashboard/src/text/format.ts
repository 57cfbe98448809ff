const BLANK = "–";

export const count = (value: number) => value.toLocaleString("en");

export const counted = (value: number, noun: string) =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const percent = (share: number | null | undefined) =>
  share == null || !Number.isFinite(share) ? BLANK : `${Math.round(share * 100)}%`;

export const bytes = (size: number) =>
  size >= 1e9 ? `${(size / 1e9).toFixed(1)} GB` : `${Math.round(size / 1e6)} MB`;

export function duration(seconds: number) {
  const whole = Math.max(Math.round(seconds), 0);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export const dateTime = (iso: string, timeStyle: "short" | "medium" = "short") =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle });

/** Such as "Fri, Jan 8, 07:30 GMT+1". */
export function zonedTime(iso: string, timeZone?: string): string {
  const date = new Date(iso);
  try {
    return date.toLocaleString(undefined, {
      weekday: "short",
      year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
      month: "short",
      day: "numeric",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      timeZone,
      timeZoneName: "short",
    });
  } catch {
    // The server may know a zone that this browser does not.
    return zonedTime(iso);
  }
}

const relative = new Intl.RelativeTimeFormat("en");
const MINUTES = [
  ["day", 24 * 60],
  ["hour", 60],
  ["minute", 1],
] as const;

export function fromNow(iso: string, now: number) {
  const minutes = (Date.parse(iso) - now) / 60_000;
  const [unit, size] = MINUTES.find(([, each]) => Math.abs(minutes) >= each) ?? [];
  if (unit) return relative.format(Math.round(minutes / size), unit);
  return minutes > 0.1 ? "within a minute" : "just now";
}

/** With a capital, unless it opens with a file's name or an address. */
export const sentence = (text: string) =>
  /^\S+\.\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** A code such as `form_only` as words. */
export const spelled = (code: string) => sentence(code.replaceAll("_", " "));

export const joined = (parts: (string | null | undefined | false)[], separator = " · ") =>
  parts.filter(Boolean).join(separator);

export const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;
