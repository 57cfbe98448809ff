import type { ReactNode } from "react";

interface Props {
  label: string;
  value: ReactNode;
  children?: ReactNode;
}

export function Stat({ label, value, children }: Props) {
  return (
    <div className="card stat" role="group" aria-label={label}>
      <span className="muted">{label}</span>
      <strong>{value}</strong>
      <div className="hint">{children}</div>
    </div>
  );
}
