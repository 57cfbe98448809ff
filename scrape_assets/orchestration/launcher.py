"""Runs a campaign's job in this process, or takes a campaign out of Dagster."""

import dagster as dg
from dagster._core.execution.api import execute_run

from scrape_assets.core.campaign.model import Campaign, RunOptions
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.imports import without_collection
from scrape_assets.operations.dagster_names import JOBS, PARTITION_TAG, run_config
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus, RunStore
from scrape_assets.orchestration.instance import (
    job_origin,
    open_instance,
)
from scrape_assets.orchestration.partitions import PARTITIONS
from scrape_assets.pipeline.recipes.files import kind_of

_JOBS_MODULE = "scrape_assets.orchestration.jobs"


def launch(home: Home, campaign: Campaign, options: RunOptions, run_id: str) -> RunRecord:
    """Run the campaign to its end and return how it ended. A crash is raised with its traceback."""
    kind = kind_of(campaign)
    with without_collection():
        job = dg.build_reconstructable_job(_JOBS_MODULE, "job_named", (JOBS[kind],))
        definition = job.get_definition()
    with open_instance(home) as instance:
        instance.add_dynamic_partitions(str(PARTITIONS[kind].name), [campaign.name])
        run = instance.create_run_for_job(
            definition,
            run_id=run_id,
            run_config=run_config(options),
            tags={PARTITION_TAG: campaign.name},
            remote_job_origin=job_origin(JOBS[kind]),
            job_code_origin=job.get_python_origin(),
        )
        result = execute_run(job, run, instance)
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
