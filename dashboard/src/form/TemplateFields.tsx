import { useTemplates } from "../api/queries";
import { Choices } from "../ui/fields/Choices";
import { ListField } from "../ui/fields/ListField";
import { Loaded } from "../ui/Loaded";
import type { Starts } from "./creation";

interface Props {
  chosen: Starts["template"];
  onChange: (chosen: Starts["template"]) => void;
}

export function TemplateFields({ chosen, onChange }: Props) {
  return (
    <>
      <Loaded query={useTemplates()}>
        {(templates) => (
          <Choices
            label="Template"
            name="template"
            choices={Object.fromEntries(templates.map((template) => [template.key, template]))}
            value={chosen.key}
            onChange={(key) => onChange({ ...chosen, key })}
          />
        )}
      </Loaded>
      <ListField
        label="In"
        name="sources.0.in"
        noun="place"
        placeholder="Austin, TX"
        initial={chosen.in}
        onChange={(places) => onChange({ ...chosen, in: places })}
      />
    </>
  );
}
