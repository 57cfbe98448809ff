import { useSettings } from "../api/queries";
import type { Setting } from "../api/schema";
import { Badge } from "../ui/Badge";
import { Loaded } from "../ui/Loaded";
import { Table, type Column } from "../ui/Table";

const COLUMNS: Column<Setting>[] = [
  { header: "Name", kind: "tight", cell: (setting) => <code>{setting.name}</code> },
  {
    header: "Value",
    kind: "wide",
    cell: ({ value, is_secret, is_set }) =>
      value ?? <span className="muted">{is_secret && is_set ? "Secret" : "Not set"}</span>,
  },
  {
    header: "Origin",
    kind: "actions",
    cell: (setting) => setting.is_set && <Badge tone="busy">Set by you</Badge>,
  },
];

export function MachineSettingsTab() {
  return (
    <>
      <p className="muted">
        These come from the environment or a <code>.env</code> file, and are read when{" "}
        <code>scrape-assets ui</code> starts.
      </p>
      <Loaded query={useSettings()}>
        {(settings) => <Table label="Settings" columns={COLUMNS} rows={settings} />}
      </Loaded>
    </>
  );
}
