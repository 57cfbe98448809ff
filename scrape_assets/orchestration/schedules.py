"""The two jobs, and the sensor that keeps their partitions and starts them when they are due.

One sensor serves every campaign: a schedule definition apiece would need a reload for each edit.
"""

from datetime import UTC, datetime

import dagster as dg

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.runs import RunStore
from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.orchestration.instance import QUIET_CONSOLE, fail_orphans
from scrape_assets.orchestration.marts import quality_marts
from scrape_assets.orchestration.partitions import (
    CATALOGUE_JOB,
    JOBS,
    LEADS_JOB,
    PARTITION_TAG,
    PARTITIONS,
    SCHEDULED_TAG,
    wanted_partitions,
)

leads_job = dg.define_asset_job(
    LEADS_JOB,
    selection=[*LEAD_ASSETS, quality_marts],
    config=QUIET_CONSOLE,
    description="One campaign, from its listings to its exports and the quality marts.",
)
catalogue_job = dg.define_asset_job(
    CATALOGUE_JOB,
    selection=[catalog_items],
    config=QUIET_CONSOLE,
    description="One catalogue campaign, from its recipe to its exports.",
)


_WAITING = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
]


@dg.sensor(
    jobs=[leads_job, catalogue_job],
    minimum_interval_seconds=10,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def campaign_schedules(
    context: dg.SensorEvaluationContext, settings: dg.ResourceParam[Settings]
) -> dg.SensorResult:
    """Runs each campaign on its own cron. Times missed while the daemon was down give one run."""
    home, now = Home(settings.home), datetime.now(UTC)
    last_look = datetime.fromisoformat(context.cursor) if context.cursor else now
    campaigns, instance = Campaigns(home), context.instance
    fail_orphans(instance, home)

    requests, skipped, wanted = [], [], wanted_partitions(instance, campaigns)
    for slug, kind in sorted((name, each) for each in wanted for name in wanted[each]):
        try:
            schedule = campaigns.load(slug).schedule
        except InputError as error:
            skipped.append(str(error))
            continue
        if schedule is None or (due := schedule.next_after(last_look)) > now:
            continue
        if reason := _reason_to_skip(instance, home, slug):
            skipped.append(f"{slug} is {reason}")
            continue
        key, tags = f"{slug} {due.isoformat()}", {SCHEDULED_TAG: due.isoformat()}
        requests.append(
            dg.RunRequest(run_key=key, job_name=JOBS[kind], partition_key=slug, tags=tags)
        )

    for line in skipped:
        context.log.warning(f"Skipped: {line}")
    changes: list[dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest] = []
    for kind, partitions in PARTITIONS.items():
        registered = set(instance.get_dynamic_partitions(str(partitions.name)))
        if added := sorted(set(wanted[kind]) - registered):
            changes.append(partitions.build_add_request(added))
        if removed := sorted(registered - set(wanted[kind])):
            changes.append(partitions.build_delete_request(removed))
    return dg.SensorResult(
        run_requests=requests,
        skip_reason=None if requests else "; ".join(skipped) or "No campaign is due.",
        cursor=now.isoformat(),
        dynamic_partitions_requests=changes,
    )


def _reason_to_skip(instance: dg.DagsterInstance, home: Home, slug: str) -> str | None:
    if Campaigns(home).is_running(slug):
        return "still running"
    if instance.get_runs_count(dg.RunsFilter(statuses=_WAITING, tags={PARTITION_TAG: slug})):
        return "already queued"
    return "paused" if RunStore(home).is_paused(slug) else None
