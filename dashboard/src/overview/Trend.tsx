import type { RunQuality } from "../api/schema";
import { dateTime, percent } from "../text/format";
import { Card } from "../ui/Card";

const SERIES = [
  ["score", "Quality score"],
  ["email_yield", "Leads with an email"],
] as const;
const MAX_DOTS = 30;

/** Positions are percentages, so the chart fits any width while its text and dots keep their size. */
export function Trend({ history }: { history: RunQuality[] }) {
  const x = (index: number) => `${history.length > 1 ? (index / (history.length - 1)) * 100 : 50}%`;
  const y = (share: number) => `${(1 - share) * 100}%`;
  const series = SERIES.map(([key, label]) => ({
    key,
    label,
    points: history.flatMap((run, index) =>
      run[key] === null ? [] : { index, at: run.checked_at, share: run[key] },
    ),
  })).filter(({ points }) => points.length);
  const ends = history.length > 1 ? [history[0]!, history.at(-1)!] : history;
  const summary = series.map(
    ({ label, points }) =>
      `${label}: ${points
        .slice(-10)
        .map(({ share }) => percent(share))
        .join(", ")}`,
  );

  return (
    <Card
      title="Over runs"
      hint={
        history.length > 1
          ? `The last ${history.length} runs, as each left its results.`
          : "A trend shows from the second run on."
      }
    >
      <div className="trend">
        <svg role="img" aria-label={summary.join(". ")}>
          {[0, 0.5, 1].map((share) => (
            <g key={share} className="grid">
              <line x1="0" x2="100%" y1={y(share)} y2={y(share)} />
              <text x="-10" y={y(share)}>
                {percent(share)}
              </text>
            </g>
          ))}
          {series.map(({ key, label, points }) => (
            <g key={key} className={key}>
              {points.map(({ index, at, share }, position) => {
                const before = points[position - 1] ?? { index, share };
                return (
                  <g key={index}>
                    <line x1={x(before.index)} y1={y(before.share)} x2={x(index)} y2={y(share)} />
                    <circle cx={x(index)} cy={y(share)} r={history.length > MAX_DOTS ? 2 : 4}>
                      <title>{`${label}: ${percent(share)} on ${dateTime(at)}`}</title>
                    </circle>
                  </g>
                );
              })}
            </g>
          ))}
        </svg>
        <div className="axis hint">
          {ends.map((run) => (
            <span key={run.run_id}>{dateTime(run.checked_at)}</span>
          ))}
        </div>
      </div>
      <div className="row legend">
        {series.map(({ key, label, points }) => (
          <span key={key}>
            <span className={`dot ${key}`} /> {label} <b>{percent(points.at(-1)!.share)}</b>
          </span>
        ))}
      </div>
    </Card>
  );
}
