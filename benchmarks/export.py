"""Times exports in each format, a run's own files, and the scrubbing of forgotten contacts.

python -m benchmarks.export [--leads 100000]

An export is the whole `scrape-assets export` command in a fresh process, with 1,000 contacts
suppressed: start-up, reading, writing, recording and publishing. Each file is then read back.
"""

import argparse
import os
import subprocess
import sys
import time
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import fastexcel

from benchmarks.export_leads import invented_leads
from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.settings import Settings
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.erasure.during_runs import scrub
from scrape_assets.pipeline.exports.stage import export_leads
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.service import privacy
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS

TARGET_SECONDS, TARGET_LEADS = 30, 100_000
TARGET_GROWTH_MB, REPEATS = 2, 5
SLUG = "large"
FORGOTTEN = ("hello@shop-1.example", "shop-2.example", "+12022000003")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s {self.cpu_seconds:6.1f} s CPU {self.megabytes:6.0f} MB peak"


def cost_of(home: Path, *arguments: str) -> Cost:
    started = time.perf_counter()
    environment = {**os.environ, "SCRAPE_ASSETS_HOME": str(home)}
    command = [sys.executable, "-m", *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(arguments)} failed")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu_seconds, usage.ru_maxrss / 1024)


def prepare(store: Store, leads: int) -> None:
    with store.warehouse.transaction() as session:
        session.replace(DEDUPLICATED_LEADS, SLUG, invented_leads(leads))
    spellings = ("hello@shop-{}.example", "shop-{}.example", "+1202{:07}")
    values = [spellings[n % 3].format(n + 2_000_000 * (n % 3 == 2)) for n in range(10, 1010)]
    privacy.suppress(store.warehouse, privacy.read_contacts(store.warehouse, values).contacts)


def run_step(store: Store, step: str) -> None:
    """What a run does, in a process of its own so that its memory can be told apart."""
    leads = store.warehouse.read(DEDUPLICATED_LEADS, SLUG)
    if step == "scrub":
        scrub(store.warehouse, StageOutput(leads))
        return
    run = RunContext(
        run_id="benchmark",
        campaign=parse_campaign({"name": SLUG, "sources": [{"file": "leads.csv"}]}),
        options=RunOptions(),
        started_at=datetime.now(UTC),
        settings=store.settings,
        warehouse=store.warehouse,
        progress=lambda done, total: None,
        add_message=print,
    )
    export_leads(run, leads)


def rows_in(path: Path) -> int:
    if path.suffix != ".xlsx":
        return len(duckdb.sql(f"FROM '{path}'"))
    book = fastexcel.read_excel(path)
    return sum(
        book.load_sheet(name, use_columns=[0]).height
        for name in book.sheet_names
        if name != "Summary"
    )


def measure(folder: Path, leads: int) -> bool:
    home, itself = folder / "home", ("benchmarks.export", "--leads", str(leads), "--step")
    store = Store(Settings(home=home))
    # The children go first: one started from a large process is charged that process's memory.
    cost_of(home, *itself, "prepare")
    costs = {
        path: cost_of(home, "scrape_assets", "export", SLUG, "--to", str(path))
        for path in (folder / f"leads.{ending}" for ending in Format)
    }
    sizes = [store.warehouse.path.stat().st_size]
    for _ in range(REPEATS):
        cost_of(home, "scrape_assets", "export", SLUG, "--to", str(folder / "leads.csv"))
        sizes.append(store.warehouse.path.stat().st_size)
    new_only = ("scrape_assets", "export", SLUG, "--new-only", "--to", str(folder / "new.csv"))
    others = {
        "--new-only, none new": cost_of(home, *new_only),
        "a run's three files": cost_of(home, *itself, "files"),
        "forget, 3 contacts": cost_of(home, "scrape_assets", "forget", *FORGOTTEN),
        "scrub of a stage": cost_of(home, *itself, "scrub"),
    }
    recorded = dict(store.warehouse.query("SELECT path, row_count FROM lead_exports").rows())
    print(f"{leads:,} leads. Target: under {TARGET_SECONDS} s a format at {TARGET_LEADS:,}.")
    for path, cost in costs.items():
        rows = rows_in(path)
        assert rows == recorded[str(path.resolve())], f"{path.name} has {rows} rows"
        size = path.stat().st_size / 1e6
        print(f"{'export ' + path.suffix:20} {cost}  {rows:,} rows, {size:,.0f} MB file")
    for name, cost in others.items():
        print(f"{name:20} {cost}")
    growth = [(after - before) / 1e6 for before, after in pairwise(sizes)]
    print(f"Each repeat adds to the warehouse, in MB: {', '.join(f'{mb:.1f}' for mb in growth)}")
    allowed = TARGET_SECONDS * max(1, leads / TARGET_LEADS)
    return all(cost.seconds < allowed for cost in costs.values()) and max(growth) < TARGET_GROWTH_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=TARGET_LEADS)
    parser.add_argument("--step", choices=("prepare", "files", "scrub"), help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.step == "prepare":
        prepare(Store(), arguments.leads)
    elif arguments.step:
        run_step(Store(), arguments.step)
    else:
        with TemporaryDirectory() as folder:
            met = measure(Path(folder), arguments.leads)
        print("Target met." if met else "Target missed.")
        sys.exit(not met)


if __name__ == "__main__":
    main()
