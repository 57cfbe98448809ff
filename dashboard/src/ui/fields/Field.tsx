import { useId, type ReactNode } from "react";
import { useProblem } from "./Form";

export interface FieldProps {
  label: string;
  /** Its path in the request, such as `sources.0.radius_km`. */
  name?: string;
  hint?: ReactNode;
}

interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

interface Props extends FieldProps {
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, name, hint, children }: Props) {
  const id = useId();
  const problem = useProblem(name);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-invalid": !!problem, "aria-describedby": `${id}-note` })}
      <p id={`${id}-note`} className={problem ? "problem" : "hint"}>
        {problem ?? hint}
      </p>
    </div>
  );
}
