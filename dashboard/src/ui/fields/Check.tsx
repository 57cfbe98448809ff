import type { ReactNode } from "react";

interface Props {
  label: string;
  hint?: ReactNode;
  checked: boolean | null | undefined;
  onChange: (checked: boolean) => void;
}

export function Check({ label, hint, checked, onChange }: Props) {
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={!!checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        {label}
        {hint && <span className="hint">{hint}</span>}
      </span>
    </label>
  );
}
