import type { Tone } from "../text/words";

/** A bar that repeats a figure written beside it. */
export function Meter({ share, tone = "good" }: { share: number; tone?: Tone }) {
  return (
    <span className={`meter ${tone}`} aria-hidden>
      <span style={{ width: `${Math.min(Math.max(share || 0, 0), 1) * 100}%` }} />
    </span>
  );
}
