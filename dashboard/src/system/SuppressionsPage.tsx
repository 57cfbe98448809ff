import { Plus, SearchX, ShieldBan } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useSuppressions } from "../api/queries";
import type { Suppression } from "../api/schema";
import { dateTime, spelled } from "../text/format";
import { ActionButton } from "../ui/ActionButton";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { PageHeader } from "../ui/PageHeader";
import { Pager } from "../ui/Pager";
import { SearchBox } from "../ui/SearchBox";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { AddSuppressionsDialog } from "./AddSuppressionsDialog";

const COLUMNS: Column<Suppression>[] = [
  {
    header: "Contact",
    kind: "wide",
    cell: (row) => row.value ?? <span className="muted">Erased on request</span>,
  },
  { header: "Kind", cell: (row) => (row.bounced ? "Bounced email" : spelled(row.kind)) },
  { header: "Campaign", cell: (row) => row.campaign ?? <span className="muted">All</span> },
  { header: "Since", kind: "tight", cell: (row) => dateTime(row.suppressed_at) },
  {
    header: "Actions",
    kind: "actions",
    cell: ({ value, campaign, bounced }) =>
      value && (
        <ActionButton
          aria-label={`Take back ${value}`}
          act={() =>
            answer(
              api.POST("/api/suppressions/remove", {
                body: { values: [value], campaign, bounced },
              }),
            )
          }
        >
          Take back
        </ActionButton>
      ),
  },
];

export function SuppressionsPage() {
  const [isAdding, setAdding] = useState(false);
  const url = useUrlState();
  const q = url.get("q");
  const add = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add contacts
    </Button>
  );
  return (
    <>
      <PageHeader title="Suppressed" actions={add}>
        Emails, domains and phones whose businesses are not exported, and addresses that bounced.
      </PageHeader>
      <div className="toolbar" role="search">
        <SearchBox label="Search suppressed contacts" placeholder="Email, domain, phone…" />
      </div>
      <Loaded query={useSuppressions({ q, ...url.paging })}>
        {({ items, total }) =>
          total ? (
            <>
              <Table
                label="Suppressed contacts"
                columns={COLUMNS}
                rows={items}
                rowKey={(row) => JSON.stringify(row.value ? row : [row, items.indexOf(row)])}
              />
              <Pager total={total} noun="contact" />
            </>
          ) : q ? (
            <Empty icon={SearchX} title="No contact matches">
              Try a part of it.
            </Empty>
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
