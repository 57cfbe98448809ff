"""The Dagster instance under the data folder, shared by the command line, the UI and the daemon."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
import yaml
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteJobOrigin,
    RemoteRepositoryOrigin,
)

from scrape_assets.core.home import Home
from scrape_assets.core.settings import load_settings
from scrape_assets.operations.dagster_names import LOCATION, PARTITION_TAG, REPOSITORY

_EXTENSIONS = "scrape_assets.orchestration.extensions"

PRIVATE_INSTANCE = {
    "telemetry": {"enabled": False},
    # Captured output would be a second, unerasable copy of whatever a run prints.
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
}
_HEADER = "# Written by scrape-assets at each start: edits are lost.\n"


def _config(max_runs: int) -> dict[str, object]:
    def ours(name: str, **config: object) -> dict[str, object]:
        return {"module": _EXTENSIONS, "class": name, "config": config}

    per_campaign = {"key": PARTITION_TAG, "value": {"applyLimitPerUniqueValue": True}, "limit": 1}
    return {
        **PRIVATE_INSTANCE,
        "nux": {"enabled": False},
        "run_coordinator": ours(
            "CampaignQueue",
            max_concurrent_runs=max_runs,
            tag_concurrency_limits=[per_campaign],
            dequeue_interval_seconds=1,
        ),
        "run_launcher": ours("CampaignLauncher"),
        "scheduler": ours("CampaignScheduler"),
        "run_monitoring": {"enabled": True},
        "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
    }


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    """The instance, with its configuration brought up to date."""
    path = home.folder("dagster") / "dagster.yaml"
    text = _HEADER + yaml.safe_dump(_config(load_settings().max_runs))
    # Two processes that create Dagster's SQLite files at once trip over each other.
    with home.lock("dagster"):
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")
        instance = dg.DagsterInstance.from_config(str(path.parent))
    with instance:
        yield instance


def job_origin(job: str) -> RemoteJobOrigin:
    """Where the UI finds a run's job, without which it cannot re-execute the run."""
    location = RegisteredCodeLocationOrigin(LOCATION)
    return RemoteJobOrigin(RemoteRepositoryOrigin(location, REPOSITORY), job)
