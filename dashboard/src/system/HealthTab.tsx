import { useSystem } from "../api/queries";
import { count, counted, spelled } from "../text/format";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Stat } from "../ui/Stat";
import { WebLink } from "../ui/WebLink";
import { CapacityStat } from "./CapacityStat";

export function HealthTab() {
  return (
    <Loaded query={useSystem()}>
      {({ version, dagster, disk, memory, queue }) => (
        <>
          {disk.is_low && <Notice tone="bad">The data folder's disk is nearly full.</Notice>}
          {memory.is_low && <Notice tone="bad">Memory is low.</Notice>}
          <div className="stats">
            <Stat label="Daemon" value={spelled(dagster.daemon)}>
              It fires the schedules.
            </Stat>
            <Stat label="Runs going" value={`${count(queue.running)} of ${count(queue.max_runs)}`}>
              {counted(queue.waiting, "run")} and {counted(queue.exports_waiting, "export")} waiting
            </Stat>
            <CapacityStat label="Disk free" capacity={disk} />
            <CapacityStat label="Memory free" capacity={memory} />
          </div>
          <Card title="About">
            <Facts
              facts={{
                Version: version,
                Dagster: dagster.url ? <WebLink url={dagster.url} /> : "Its UI is not running",
                API: <a href="/api/docs">Reference</a>,
                Metrics: <a href="/api/metrics">For Prometheus</a>,
                Libraries: <a href="/licenses.txt">Licences</a>,
              }}
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}
