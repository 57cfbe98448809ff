import type { Preview, Rejection } from "../api/schema";
import { count, counted, sentence } from "../text/format";
import { Table, type Column } from "../ui/Table";

const COLUMNS: Column<Rejection>[] = [
  { header: "Where", kind: "tight", cell: ({ line }) => line && `Line ${count(line)}` },
  { header: "Reason", kind: "wide", cell: (row) => sentence(row.reason) },
  { header: "Content", kind: "wide", cell: (row) => row.content },
];

export function RejectedRows({ preview, stale }: { preview: Preview; stale: boolean }) {
  const { rejected, rejected_count, rows_checked } = preview;
  if (!rejected_count) return null;
  return (
    <fieldset>
      <legend>
        {count(rejected_count)} of the first {counted(rows_checked, "row")} will be rejected
      </legend>
      <Table label="Rejected rows" columns={COLUMNS} rows={rejected} stale={stale} />
      {rejected_count > rejected.length && (
        <p className="hint">And {count(rejected_count - rejected.length)} more.</p>
      )}
    </fieldset>
  );
}
