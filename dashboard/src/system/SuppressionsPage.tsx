import { Plus, ShieldBan } from "lucide-react";
import { useState } from "react";
import { useSuppressions } from "../api/queries";
import type { Suppression } from "../api/schema";
import { dateTime, spelled } from "../text/format";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { PageHeader } from "../ui/PageHeader";
import { Pager } from "../ui/Pager";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { AddSuppressionsDialog } from "./AddSuppressionsDialog";

const COLUMNS: Column<Suppression>[] = [
  {
    header: "Contact",
    kind: "wide",
    cell: (row) => row.value ?? <span className="muted">Erased on request</span>,
  },
  { header: "Kind", cell: (row) => spelled(row.kind) },
  { header: "Since", kind: "tight", cell: (row) => dateTime(row.suppressed_at) },
];

export function SuppressionsPage() {
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add contacts
    </Button>
  );
  return (
    <>
      <PageHeader title="Suppressed" actions={add}>
        Emails, domains and phones that no campaign exports.
      </PageHeader>
      <Loaded query={useSuppressions(useUrlState().paging)}>
        {({ items, total }) =>
          total ? (
            <>
              <Table label="Suppressed contacts" columns={COLUMNS} rows={items} />
              <Pager total={total} noun="contact" />
            </>
          ) : (
            <Empty icon={ShieldBan} title="Nobody is suppressed">
              Add whoever has asked not to be contacted.
            </Empty>
          )
        }
      </Loaded>
      {isAdding && <AddSuppressionsDialog onClose={() => setAdding(false)} />}
    </>
  );
}
