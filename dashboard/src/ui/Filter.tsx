import { Options } from "./Options";
import { useUrlState } from "./urlState";

interface Props {
  /** The URL parameter that it edits. */
  param: string;
  label: string;
  /** What choosing nothing is called. */
  any: string;
  options: Record<string, string>;
  /** Another parameter that a new choice clears. */
  resets?: string;
}

export function Filter({ param, label, any, options, resets }: Props) {
  const url = useUrlState();
  const value = url.choice(param, options) ?? "";
  return (
    <select
      className={value ? "filter set" : "filter"}
      aria-label={label}
      value={value}
      onChange={(event) => url.filter({ [resets ?? param]: null, [param]: event.target.value })}
    >
      <Options blank={any} options={options} />
    </select>
  );
}
