import { Field, type FieldProps } from "./Field";

interface Props extends FieldProps {
  initial: number | null | undefined;
  /** Given undefined when it is emptied, which leaves the key to its default. */
  onChange: (value: number | undefined) => void;
  placeholder?: string;
  /** Checked by the browser, for a field whose unit is not the API's. */
  max?: number;
}

export function NumberField({ initial, onChange, placeholder, max, ...field }: Props) {
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          type="number"
          step="any"
          max={max}
          defaultValue={initial ?? undefined}
          placeholder={placeholder}
          onChange={({ target }) => onChange(target.value ? target.valueAsNumber : undefined)}
        />
      )}
    </Field>
  );
}
