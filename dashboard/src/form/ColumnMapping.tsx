import type { Preview } from "../api/schema";
import { joined, spelled } from "../text/format";
import { SelectField } from "../ui/fields/SelectField";

const MAIN_FIELDS = [
  "name",
  "website",
  "phone",
  "email",
  "address",
  "city",
  "postcode",
  "category",
];

interface Props {
  path: string;
  preview: Preview;
  overrides: Record<string, string>;
  onChange: (overrides: Record<string, string>) => void;
}

export function ColumnMapping({ path, preview, overrides, onChange }: Props) {
  const { format, layout, fields, headers, mapping, unmapped } = preview;
  const read = `Read as ${joined([format, layout && `(${layout})`], " ")}.`;
  if (!headers.length) return <p className="hint">{read} This format fixes its fields.</p>;

  const options = Object.fromEntries(headers.map((header) => [header, header]));
  const select = (field: string) => (
    <SelectField
      key={field}
      label={spelled(field)}
      name={`${path}.columns.${field}`}
      blank="No column"
      options={options}
      value={overrides[field] ?? mapping[field]}
      onChange={(header) => onChange({ ...overrides, [field]: header ?? "" })}
    />
  );
  const others = fields.filter((field) => !MAIN_FIELDS.includes(field));
  return (
    <fieldset>
      <legend>Columns</legend>
      <p className="hint">{read} Change any column that was matched wrongly.</p>
      <div className="fields small">{MAIN_FIELDS.map(select)}</div>
      <details>
        <summary>More fields ({others.filter((field) => mapping[field]).length} matched)</summary>
        <div className="fields small">{others.map(select)}</div>
      </details>
      {unmapped.length > 0 && (
        <p className="hint">Carried to the export as they are: {unmapped.join(", ")}</p>
      )}
    </fieldset>
  );
}
