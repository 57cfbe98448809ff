import { useState } from "react";
import type { SourceYield } from "../api/schema";
import { count, percent } from "../text/format";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Table, type Column } from "../ui/Table";

const FIRST_ROWS = 8;
const COLUMNS: Column<SourceYield>[] = [
  { header: "Category", kind: "wide", cell: (row) => row.category ?? "No category" },
  { header: "Source", cell: (row) => row.source },
  { header: "Listings", kind: "number", cell: (row) => count(row.listings) },
  {
    header: "Email",
    kind: "number",
    cell: (row) => percent(row.listings_with_email / row.listings),
  },
  {
    header: "Phone",
    kind: "number",
    cell: (row) => percent(row.listings_with_phone / row.listings),
  },
];

export function Yields({ sources }: { sources: SourceYield[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const toggle = sources.length > FIRST_ROWS && (
    <Button onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Show fewer" : `Show ${sources.length}`}
    </Button>
  );
  return (
    <Card title="Yield by source and category" hint="The largest first." action={toggle}>
      <Table
        scrolls
        label="Yields"
        columns={COLUMNS}
        rows={showsAll ? sources : sources.slice(0, FIRST_ROWS)}
      />
    </Card>
  );
}
