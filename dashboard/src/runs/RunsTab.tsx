import { History } from "lucide-react";
import { useRuns } from "../api/queries";
import type { CampaignDetail, Run } from "../api/schema";
import { StatusBadge } from "../campaigns/StatusBadge";
import { DagsterLink } from "../system/DagsterLink";
import { dateTime, duration, joined, sentence } from "../text/format";
import { stageName } from "../text/words";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Table, type Column } from "../ui/Table";
import { useUrlState } from "../ui/urlState";
import { RunDrawer } from "./RunDrawer";

function remarks({ status, stage, error, options }: Run) {
  const switches = Object.entries(options).map(([option, isOn]) => isOn && option);
  return sentence(
    joined([status !== "succeeded" && stage && stageName(stage), error, ...switches]),
  );
}

export function RunsTab({ campaign }: { campaign: CampaignDetail }) {
  const url = useUrlState();
  const opened = url.get("run");
  const columns: Column<Run>[] = [
    {
      header: "Started",
      kind: "tight",
      cell: (run) => (
        <button type="button" className="opener" onClick={() => url.set({ run: run.run_id })}>
          {dateTime(run.started_at)}
        </button>
      ),
    },
    { header: "Status", cell: (run) => <StatusBadge status={run.status} /> },
    {
      header: "Took",
      kind: "tight",
      cell: (run) =>
        run.ended_at && duration((Date.parse(run.ended_at) - Date.parse(run.started_at)) / 1000),
    },
    { header: "Remarks", kind: "wide", cell: remarks },
    {
      header: "Links",
      kind: "actions",
      cell: (run) => run.stage && <DagsterLink path={`/runs/${run.run_id}`}>Dagster</DagsterLink>,
    },
  ];
  return (
    <>
      <Loaded query={useRuns(campaign.name)}>
        {(runs) =>
          runs.length ? (
            <Table label="Runs" columns={columns} rows={runs} rowKey={(run) => run.run_id} />
          ) : (
            <Empty icon={History} title="No runs yet">
              Start the campaign, or give it a schedule.
            </Empty>
          )
        }
      </Loaded>
      {opened && <RunDrawer runId={opened} onClose={() => url.set({ run: null })} />}
    </>
  );
}
