import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** `wide` may wrap and `tight` may not; `actions` shows no header. */
  kind?: "number" | "tight" | "wide" | "actions";
  sort?: { order?: "asc" | "desc"; toggle: () => void };
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  rowKey?: (row: Row) => string;
  /** Dims the rows while others are on their way. */
  stale?: boolean;
  /** Stays a table on a phone, and scrolls sideways. Otherwise each row becomes a block. */
  scrolls?: boolean;
}

export function Table<Row>({ label, columns, rows, rowKey, stale, scrolls }: Props<Row>) {
  return (
    <div className={`table ${scrolls ? "scrolls" : "stacks"}`} aria-busy={stale}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, kind, sort }) => (
              <th
                key={header}
                scope="col"
                className={kind}
                aria-sort={sort?.order && `${sort.order}ending`}
              >
                {sort ? (
                  <button type="button" onClick={sort.toggle}>
                    {header}
                    {sort.order && (sort.order === "asc" ? <ArrowUp /> : <ArrowDown />)}
                  </button>
                ) : (
                  <span className={kind === "actions" ? "unseen" : undefined}>{header}</span>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index}>
              {columns.map(({ header, kind, cell }) => (
                <td key={header} className={kind} data-label={header}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
