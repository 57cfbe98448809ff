import { Link } from "wouter";
import { count } from "../text/format";
import type { Tone } from "../text/words";
import { Meter } from "./Meter";

export interface Bar {
  label: string;
  value: number;
  href?: string;
}

interface Props {
  bars: Bar[];
  tone?: Tone;
  /** The value that fills a bar; by default the largest. */
  full?: number;
}

export function Bars({ bars, tone, full = Math.max(...bars.map((bar) => bar.value)) }: Props) {
  return (
    <ul className="bars">
      {bars.map(({ label, value, href }) => (
        <li key={label}>
          {href ? <Link href={href}>{label}</Link> : <span>{label}</span>}
          <Meter share={value / full} tone={tone} />
          <b>{count(value)}</b>
        </li>
      ))}
    </ul>
  );
}
