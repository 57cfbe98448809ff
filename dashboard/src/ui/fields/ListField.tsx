import { Plus, X } from "lucide-react";
import { useId, useState } from "react";
import { Button } from "../Button";
import { Field, type FieldProps } from "./Field";

interface Props extends FieldProps {
  /** What one value is called. */
  noun: string;
  initial: string[];
  /** Given the values that are not blank. */
  onChange: (values: string[]) => void;
  placeholder: string;
  suggestions?: string[];
}

export function ListField({ noun, initial, onChange, placeholder, suggestions, ...field }: Props) {
  const [texts, setTexts] = useState(initial.length ? initial : [""]);
  const listId = useId();
  function change(next: string[]) {
    setTexts(next);
    onChange(next.map((text) => text.trim()).filter(Boolean));
  }
  return (
    <Field {...field}>
      {(control) =>
        texts.map((text, index) => (
          <div className="input-row" key={index}>
            <input
              {...(index ? { "aria-label": `${field.label} ${index + 1}` } : control)}
              value={text}
              list={suggestions && listId}
              placeholder={placeholder}
              autoFocus={index > 0 && !text}
              onChange={(event) => change(texts.with(index, event.target.value))}
            />
            {index ? (
              <Button
                icon={X}
                aria-label={`Remove ${noun} ${index + 1}`}
                onClick={() => change(texts.toSpliced(index, 1))}
              />
            ) : (
              <Button
                icon={Plus}
                aria-label={`Add a ${noun}`}
                onClick={() => change([...texts, ""])}
              />
            )}
            {!index && suggestions && (
              <datalist id={listId}>
                {suggestions.map((each) => (
                  <option key={each} value={each} />
                ))}
              </datalist>
            )}
          </div>
        ))
      }
    </Field>
  );
}
