"""The Dagster instance under the data folder, shared by the command line, the UI and the daemon."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import yaml

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.home import Home
from scrape_assets.operations.runs import RunStore
from scrape_assets.orchestration.partitions import PARTITION_TAG

DEFINITIONS = "scrape_assets.orchestration.definitions"
# Every event is in the run's log anyway.
QUIET_CONSOLE = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

PRIVATE_INSTANCE = {
    "telemetry": {"enabled": False},
    # Captured output would be a second, unerasable copy of whatever a run prints.
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
}
_CONFIG = {
    **PRIVATE_INSTANCE,
    "nux": {"enabled": False},
    # At run granularity only the daemon's queue counts slots, so a killed run holds none.
    "concurrency": {"pools": {"granularity": "run", "default_limit": 3}},
    "run_monitoring": {"enabled": True, "free_slots_after_run_end_seconds": 60},
    "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
}
_HEADER = "# Written by scrape-assets at each start: edits are lost.\n"
# A run is STARTED a moment before it takes its campaign's lock.
_START_GRACE_SECONDS = 120


def instance_folder(home: Home) -> Path:
    """The folder to use as DAGSTER_HOME, with its configuration up to date."""
    folder = home.folder("dagster")
    location = {
        "module_name": DEFINITIONS,
        "location_name": "scrape_assets",
        # Dagster imports from here first, and the user's own folder may hold an `email.py`.
        "working_directory": str(folder),
    }
    workspace = {"load_from": [{"python_module": location}]}
    with home.lock("dagster"):
        for name, content in (("dagster.yaml", _CONFIG), ("workspace.yaml", workspace)):
            path, text = folder / name, _HEADER + yaml.safe_dump(content)
            if not path.exists() or path.read_text("utf-8") != text:
                path.write_text(text, "utf-8")
    return folder


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    # Two processes that create Dagster's SQLite files at once trip over each other.
    with home.lock("dagster"):
        instance = dg.DagsterInstance.from_config(str(instance_folder(home)))
    with instance:
        yield instance


def fail_orphans(instance: dg.DagsterInstance, home: Home) -> None:
    """Fail the runs that Dagster shows as started although their process is gone."""
    runs, campaigns = RunStore(home), Campaigns(home)
    runs.mark_dead_runs()
    alive = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING])
    for entry in instance.get_run_records(alive):
        run = entry.dagster_run
        if (campaign := run.tags.get(PARTITION_TAG)) is None:
            continue
        if record := runs.get(run.run_id):
            ended = record.ended_at.timestamp() if record.ended_at else time.time()
            last_sign, died = ended, record.is_resumable
        else:
            last_sign, died = entry.update_timestamp.timestamp(), False
        silent = time.time() - last_sign > _START_GRACE_SECONDS
        if died or (silent and not campaigns.is_running(campaign)):
            instance.report_run_failed(run, "The run's process ended without finishing it.")
