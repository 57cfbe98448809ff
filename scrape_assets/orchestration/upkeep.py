"""The sensor that keeps Dagster's partitions and runs in step with the data folder."""

import json
import time

import dagster as dg

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.alerts.reporting import report_unstarted, send_alerts
from scrape_assets.operations.dagster_names import PARTITION_TAG
from scrape_assets.operations.run_queue import Launcher, QueueState
from scrape_assets.operations.runs import RunStatus
from scrape_assets.operations.schedules import note_broken_schedules
from scrape_assets.orchestration.partitions import PARTITIONS, wanted_partitions

# A run is STARTED a moment before it takes its campaign's lock.
_START_GRACE_SECONDS = 120
_Status = dg.DagsterRunStatus


@dg.sensor(minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def campaign_upkeep(
    context: dg.SensorEvaluationContext, settings: dg.ResourceParam[Settings]
) -> dg.SensorResult:
    """Makes each campaign's file a partition, and closes the runs whose process has died."""
    home, instance = Home(settings.home), context.instance
    fail_orphans(instance, home)
    _settle_queue(instance, settings)
    if note_broken_schedules(settings):
        send_alerts(settings)
    wanted = wanted_partitions(instance, Campaigns(home))
    # A partition that has never had a file was added in Dagster, and waits for its first run.
    had_files = set(json.loads(context.cursor or "[]")).union(*wanted.values())
    changes: list[dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest] = []
    for kind, partitions in PARTITIONS.items():
        registered = set(instance.get_dynamic_partitions(str(partitions.name)))
        if added := sorted(set(wanted[kind]) - registered):
            changes.append(partitions.build_add_request(added))
        if removed := sorted(registered & had_files - set(wanted[kind])):
            changes.append(partitions.build_delete_request(removed))
    return dg.SensorResult(
        skip_reason="This sensor starts no runs: each campaign has its own schedule.",
        cursor=json.dumps(sorted(slug for slugs in wanted.values() for slug in slugs)),
        dynamic_partitions_requests=changes,
    )


def fail_orphans(instance: dg.DagsterInstance, home: Home) -> None:
    """Fail the runs that Dagster shows as started although their process is gone."""
    activity, campaigns = Activity(home), Campaigns(home)
    activity.refresh()
    for entry in instance.get_run_records(
        dg.RunsFilter(statuses=[_Status.STARTED, _Status.CANCELING])
    ):
        run = entry.dagster_run
        if (campaign := run.tags.get(PARTITION_TAG)) is None:
            continue
        if record := activity.runs.get(run.run_id):
            ended = record.ended_at.timestamp() if record.ended_at else time.time()
            # One that was asked to stop is still closing its run in Dagster.
            last_sign, died = ended, record.is_resumable
        else:
            last_sign, died = entry.update_timestamp.timestamp(), False
        silent = time.time() - last_sign > _START_GRACE_SECONDS
        if died or (silent and not campaigns.is_running(campaign)):
            instance.report_run_failed(run, "The run's process ended without finishing it.")


def _settle_queue(instance: dg.DagsterInstance, settings: Settings) -> None:
    """Cancel in Dagster what was withdrawn, and note what ended there before it began."""
    activity = Activity(Home(settings.home))
    for entry in activity.queue.entries():
        run = instance.get_run_by_id(entry.run_id)
        if entry.launcher != Launcher.DAGSTER:
            continue
        if run and not run.is_finished:
            if entry.state == QueueState.WITHDRAWN and run.status == _Status.QUEUED:
                instance.run_coordinator.cancel_run(run.run_id)
            continue
        if run and run.status == _Status.FAILURE:
            report_unstarted(settings, entry, "it could not start: its Dagster log has the cause")
        else:
            activity.withdraw(entry, RunStatus.CANCELLED)
        activity.queue.remove(entry.run_id)
