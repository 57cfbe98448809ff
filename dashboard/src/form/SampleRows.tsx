import type { Preview } from "../api/schema";
import { spelled } from "../text/format";
import { Notice } from "../ui/Notice";
import { Table } from "../ui/Table";

function text(value: unknown) {
  if (typeof value === "boolean") return value ? "Yes" : "";
  return Array.isArray(value) ? value.join("; ") : String(value ?? "");
}

export function SampleRows({ rows, stale }: { rows: Preview["rows"]; stale: boolean }) {
  if (!rows[0]) return <Notice tone="warn">The start of this file holds no listings.</Notice>;
  const columns = Object.keys(rows[0])
    .filter((field) => rows.some((row) => text(row[field])))
    .map((field) => ({
      header: spelled(field),
      kind: "tight" as const,
      cell: (row: Preview["rows"][number]) => text(row[field]),
    }));
  return (
    <fieldset>
      <legend>The first rows, as they will be stored</legend>
      <Table scrolls label="Preview" columns={columns} rows={rows} stale={stale} />
    </fieldset>
  );
}
