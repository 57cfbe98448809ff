import { useState } from "react";
import type { Outline } from "../api/schema";
import { joined, spelled } from "../text/format";
import { Check } from "../ui/fields/Check";
import { SelectField } from "../ui/fields/SelectField";
import { Table } from "../ui/Table";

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

/** What the server calls a column that has no heading. */
const unheaded = (index: number) => `column ${index + 1}`;

interface Props {
  outline: Outline;
  overrides: Record<string, string>;
  onChange: (overrides: Record<string, string>) => void;
}

export function ColumnMapping({ outline, overrides, onChange }: Props) {
  const { preview, fields, headers, cells, mapping, is_header_guessed } = outline;
  const [isTicked, setTicked] = useState(false);
  const read = preview && `Read as ${joined([preview.format, preview.layout], ", ")}.`;
  if (!headers.length) return read && <p className="hint">{read} This format fixes its fields.</p>;

  // Columns that are chosen by number tell the server that there is no header row.
  const hasNoHeadings = headers.every((header, index) => header === unheaded(index));
  const isNumbered = hasNoHeadings || (is_header_guessed && isTicked);
  const firstRow = headers.map((header, index) => (header === unheaded(index) ? "" : header));
  const rows = isNumbered && !hasNoHeadings ? [firstRow, ...cells] : cells;
  const titles = isNumbered ? headers.map((_, index) => spelled(unheaded(index))) : headers;
  const options = Object.fromEntries(
    headers.map((header, index) =>
      isNumbered ? [index + 1, joined([titles[index], rows[0]?.[index]], ": ")] : [header, header],
    ),
  );

  const select = (field: string) => {
    // An override may spell its header loosely, or give its number; the mapping has it exactly.
    const given = overrides[field];
    const isExact = given === "" || (given && Object.hasOwn(options, given));
    const chosen = isExact ? given : (mapping[field] ?? given);
    const position = isNumbered && chosen ? headers.indexOf(chosen) + 1 : 0;
    const value = position ? String(position) : chosen;
    const lost = value && !Object.hasOwn(options, value) ? { [value]: `${value} (not found)` } : {};
    return (
      <SelectField
        key={field}
        label={spelled(field)}
        blank="No column"
        options={{ ...options, ...lost }}
        value={value}
        onChange={(header) => onChange({ ...overrides, [field]: header ?? "" })}
      />
    );
  };
  const others = fields.filter((field) => !MAIN_FIELDS.includes(field));
  const columns = titles.map((header, index) => ({
    header,
    kind: "tight" as const,
    cell: (row: string[]) => row[index],
  }));
  return (
    <fieldset>
      <legend>Columns</legend>
      {read ? (
        <p className="hint">{read} Change any column that was matched wrongly.</p>
      ) : (
        <Table scrolls label="The start of the file" columns={columns} rows={rows} />
      )}
      {(is_header_guessed || hasNoHeadings) && (
        <Check
          label="The first row is a business, not headings"
          checked={isNumbered}
          onChange={(ticked) => {
            setTicked(ticked);
            onChange({});
          }}
        />
      )}
      <div className="fields small">{MAIN_FIELDS.map(select)}</div>
      <details>
        <summary>More fields ({others.filter((field) => mapping[field]).length} matched)</summary>
        <div className="fields small">{others.map(select)}</div>
      </details>
      {!!preview?.unmapped.length && (
        <p className="hint">Carried to the export as they are: {preview.unmapped.join(", ")}</p>
      )}
    </fieldset>
  );
}
