import { Field, type FieldProps } from "./Field";

interface Props extends FieldProps {
  value: string | null | undefined;
  onChange: (value: string) => void;
  placeholder?: string;
  type?: "password" | "time" | "url";
}

export function TextField({ value, onChange, placeholder, type, ...field }: Props) {
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          type={type}
          value={value ?? ""}
          placeholder={placeholder}
          autoCapitalize="off"
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
