import { Options } from "../Options";
import { Field, type FieldProps } from "./Field";

interface Props<Key extends string> extends FieldProps {
  value: NoInfer<Key> | null | undefined;
  options: Record<Key, string>;
  /** What choosing nothing is called, if that is allowed. */
  blank?: string;
  onChange: (value: NoInfer<Key> | undefined) => void;
}

export function SelectField<Key extends string>(props: Props<Key>) {
  const { value, options, blank, onChange, ...field } = props;
  return (
    <Field {...field}>
      {(control) => (
        <select
          {...control}
          value={value ?? ""}
          onChange={(event) => onChange((event.target.value as Key) || undefined)}
        >
          <Options blank={blank} options={options} />
        </select>
      )}
    </Field>
  );
}
