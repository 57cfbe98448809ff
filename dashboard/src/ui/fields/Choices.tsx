import type { LucideIcon } from "lucide-react";
import { useId } from "react";
import { useProblem } from "./Form";

export interface Choice {
  title: string;
  description: string;
  icon?: LucideIcon;
}

interface Props<Key extends string> {
  label: string;
  name?: string;
  choices: Record<Key, Choice>;
  value: NoInfer<Key> | undefined;
  onChange: (value: Key) => void;
}

/** Radio buttons that look like cards. */
export function Choices<Key extends string>({ label, name, choices, value, onChange }: Props<Key>) {
  const group = useId();
  const problem = useProblem(name);
  return (
    <div className="field">
      <div
        className="choices"
        role="radiogroup"
        aria-label={label}
        aria-invalid={!!problem}
        aria-describedby={group}
        tabIndex={-1}
      >
        {Object.entries<Choice>(choices).map(([key, { title, description, icon: Icon }]) => (
          <label key={key}>
            <input
              type="radio"
              name={group}
              checked={key === value}
              onChange={() => onChange(key as Key)}
            />
            <b>
              {Icon && <Icon />}
              {title}
            </b>
            <span className="hint">{description}</span>
          </label>
        ))}
      </div>
      <p id={group} className="problem">
        {problem}
      </p>
    </div>
  );
}
