import { ScrollText, X } from "lucide-react";
import { useLogs } from "../api/queries";
import type { LogLine } from "../api/schema";
import { dateTime, spelled } from "../text/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Filter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { SearchBox } from "../ui/SearchBox";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { CampaignFilter } from "./CampaignFilter";

const LIMIT = 200;
const LEVELS = { warning: "Warnings and errors", error: "Errors" };
const TONES = { info: "neutral", warning: "warn", error: "bad" } as const;
const COLUMNS: Column<LogLine>[] = [
  { header: "Time", kind: "tight", cell: (line) => dateTime(line.at, "medium") },
  {
    header: "Event",
    cell: ({ level, event }) => (
      <Badge tone={TONES[level]}>
        {spelled(event)}
        <span className="unseen">{level}</span>
      </Badge>
    ),
  },
  { header: "Campaign", kind: "tight", cell: (line) => line.campaign },
  { header: "Message", kind: "wide", cell: (line) => line.message },
];

export function LogTab() {
  const url = useUrlState();
  const run_id = url.get("run");
  const logs = useLogs({
    q: url.get("q"),
    level: url.choice("level", LEVELS),
    campaign: url.get("campaign"),
    run_id,
    limit: LIMIT,
  });
  return (
    <>
      <div className="toolbar" role="search">
        <SearchBox label="Search the log" placeholder="Words in a message or event…" />
        <Filter param="level" label="Level" any="All levels" options={LEVELS} />
        <CampaignFilter />
        {run_id && (
          <Button icon={X} onClick={() => url.filter({ run: null })}>
            Only run {run_id.slice(0, 8)}
          </Button>
        )}
      </div>
      <Loaded query={logs}>
        {(lines) =>
          lines.length ? (
            <Table label="Log" columns={COLUMNS} rows={lines} stale={logs.isPlaceholderData} />
          ) : (
            <Empty icon={ScrollText} title="No lines">
              Nothing in the log matches.
            </Empty>
          )
        }
      </Loaded>
      {logs.data?.length === LIMIT && (
        <p className="muted">These are the latest {LIMIT}. Search to reach older lines.</p>
      )}
    </>
  );
}
