import { Field, type FieldProps } from "./Field";

interface Props extends FieldProps {
  value: string | null | undefined;
  onChange: (value: string) => void;
  placeholder?: string;
  type?: "password" | "time" | "url";
  required?: boolean;
}

export function TextField({ value, onChange, placeholder, type, required, ...field }: Props) {
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          type={type}
          required={required}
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
