"""Runs a campaign's job in this process, or starts the webserver and the daemon."""

import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import dagster as dg

from scrape_assets.core.campaign.model import Campaign, RunOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.imports import without_collection
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus, RunStore
from scrape_assets.orchestration.instance import (
    DEFINITIONS,
    QUIET_CONSOLE,
    instance_folder,
    open_instance,
)
from scrape_assets.orchestration.partitions import (
    JOBS,
    PARTITION_TAG,
    PARTITIONS,
    wanted_partitions,
)
from scrape_assets.pipeline.recipes.files import kind_of


def launch(home: Home, campaign: Campaign, options: RunOptions) -> RunRecord:
    """Run the campaign to its end and return how it ended. A crash is raised with its traceback."""
    kind = kind_of(campaign)
    with without_collection():
        job = dg.build_reconstructable_job(DEFINITIONS, "job_named", (JOBS[kind],))
    config = {**QUIET_CONSOLE, "resources": {"campaign_run": {"config": asdict(options)}}}
    with open_instance(home) as instance:
        instance.add_dynamic_partitions(str(PARTITIONS[kind].name), [campaign.name])
        result = dg.execute_job(job, instance, config, tags={PARTITION_TAG: campaign.name})
    record = RunStore(home).get(result.run_id)
    if record is None or record.status == RunStatus.RUNNING or record.fault == Fault.CRASH:
        raise ScrapeAssetsError(f"the run crashed:\n{_first_error(result)}")
    return record


def _first_error(result: dg.JobExecutionResult) -> str:
    errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events)
    error = next(filter(None, errors), None)
    if error is None:
        return "no error was logged"
    # Dagster's own wrappers around the cause say nothing of it.
    while error.cause:
        error = error.cause
    return str(error.to_string().strip())


def remove_partition(home: Home, slug: str) -> None:
    """Take a campaign's runs, queued ones too, and its partition out of Dagster."""
    with open_instance(home) as instance:
        for run_id in instance.get_run_ids(dg.RunsFilter(tags={PARTITION_TAG: slug})):
            instance.delete_run(run_id)
        for partitions in PARTITIONS.values():
            instance.delete_dynamic_partition(str(partitions.name), slug)


def start_services(home: Home, port: int, log: Path) -> subprocess.Popen[bytes]:
    """Start the webserver, on loopback, and the daemon. They end when their stdin is closed."""
    with open_instance(home) as instance:
        for kind, slugs in wanted_partitions(instance, Campaigns(home)).items():
            instance.add_dynamic_partitions(str(PARTITIONS[kind].name), slugs)
    command = [sys.executable, "-m", "scrape_assets.orchestration.services", "dev"]
    folder = instance_folder(home)
    command += ["--workspace", str(folder / "workspace.yaml"), "--log-level", "warning"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    environment = {
        **os.environ,
        "PYTHONSAFEPATH": "1",
        "DAGSTER_HOME": str(folder),
        f"{ENV_PREFIX}HOME": str(home.root),
    }
    with log.open("wb") as output:
        return subprocess.Popen(  # noqa: S603
            command,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
