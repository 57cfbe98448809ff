"""A campaign to disturb, and the test of whether it came through: shared by the fault trials."""

import csv
import shutil
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.strain_runs import ForkedCommand, Measured
from scrape_assets.demo.world import demo_web
from scrape_assets.warehouse.tables import ALL_TABLES

CAMPAIGN = "shops"
METHOD = (
    "Each run is the real command, forked from a process that has done its imports."
    " The campaign is the demo's 63 listings, crawled on loopback without a browser."
    " A first run starts from an empty data folder;"
    " a later run starts from an earlier input's results, of which it loses 5 listings"
    " and to which it adds 23. Whole means that the published leads and each export are those from"
    " before the run or those of an undisturbed run. The rerun must equal an undisturbed run in"
    " every table and export, apart from times, run ids and the history of runs."
)
_POLL_SECONDS = 0.03
_HISTORY = {"crawl_reports", "lead_exports", "partition_builds", "quality_scores"}
_VARYING_COLUMNS = {"run_id"} | {
    name for table in ALL_TABLES for name, kind in table.schema.items() if kind.is_temporal()
}


def results_in(home):
    """The rows of each published table and of the CSV export, without what varies between runs."""
    found = {}
    if (home / "leads.duckdb").exists():
        with duckdb.connect(home / "leads.duckdb", read_only=True) as connection:
            for table in ALL_TABLES:
                if table.name not in _HISTORY:
                    columns = ", ".join(f'"{name}"' for name in table.schema if _is_steady(name))
                    sql = f"SELECT {columns} FROM {table.name} ORDER BY ALL"
                    found[table.name] = connection.sql(sql).fetchall()
    if (export := home / "exports" / CAMPAIGN / f"{CAMPAIGN}.csv").exists():
        with export.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file)
            found["export"] = [[v for k, v in row.items() if _is_steady(k)] for row in rows]
    return found


def _is_steady(column):
    return column not in _VARYING_COLUMNS


@dataclass
class Scenario:
    """A run, with the data folder that it starts from and what it gives when left alone."""

    name: str
    file: Path
    environment: dict[str, str]
    start: Path
    undisturbed: Measured
    expected: dict[str, list]

    def prepare(self, home):
        shutil.copytree(self.start, home)
        return home

    def run(self, home):
        return ForkedCommand(home, CAMPAIGN, self.file, environment=self.environment)

    def wait_for(self, command, stage):
        stages = list(self.undisturbed.stages)
        earlier = stages[: stages.index(stage)]
        while command.status() is None and command.stage() in earlier:
            time.sleep(_POLL_SECONDS)

    def broken_parts(self, home):
        """What a user would find half-made after a disturbed run."""
        try:
            found, before = results_in(home), results_in(self.start)
        except duckdb.Error as error:
            return [f"leads.duckdb does not open: {error}"]
        return [
            f"{name} is not whole"
            for name in ("deduplicated_leads", "export")
            if found.get(name, []) not in (before.get(name, []), self.expected[name])
        ]

    def rerun_faults(self, home):
        status, errors = self.run(home).finish()
        if status:
            return [f"the rerun failed: {errors.strip()[-600:]}"]
        found = results_in(home)
        return [f"{name} differs" for name, rows in self.expected.items() if found[name] != rows]


@contextmanager
def scenarios(folder):
    """A first run and a later one, with their web up."""
    with demo_web() as world:
        environment = {**world.environment, "SCRAPE_ASSETS_REQUESTS_PER_SECOND": "20"}
        # No browser, so that every machine runs the same trial.
        environment["PATH"] = str(folder)
        whole, earlier, later = (folder / f"{name}.csv" for name in ("whole", "earlier", "later"))
        world.write_listings(whole)
        header, *lines = whole.read_text("utf-8").splitlines()
        earlier.write_text("\n".join([header, *lines[:40]]), "utf-8")
        later.write_text("\n".join([header, *lines[5:]]), "utf-8")
        (folder / "empty").mkdir()
        ForkedCommand(folder / "earlier", CAMPAIGN, earlier, environment=environment).measure()

        def scenario(name, file, start):
            home = shutil.copytree(start, folder / f"undisturbed-{name}")
            measured = ForkedCommand(home, CAMPAIGN, file, environment=environment).measure()
            return Scenario(name, file, environment, start, measured, results_in(home))

        yield (
            scenario("first", whole, folder / "empty"),
            scenario("later", later, folder / "earlier"),
        )


def report(label, faults):
    """Print a trial's outcome, and return whether it passed."""
    print(f"{label}: {'; '.join(faults) or 'passed'}", flush=True)
    return not faults
