"""A Dagster schedule for each campaign whose file has one."""

import zlib
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import dagster as dg

from scrape_assets.core.campaign.options import Schedule
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, load_settings
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.dagster_names import JOBS, SCHEDULE_TAG, SCHEDULED_TAG
from scrape_assets.operations.schedules import scheduled_campaigns
from scrape_assets.orchestration.partitions import PARTITIONS
from scrape_assets.pipeline.recipes.files import CampaignKind

_EVERY_MINUTE = "* * * * *"


def campaign_schedules() -> list[dg.ScheduleDefinition]:
    try:
        scheduled = scheduled_campaigns(Campaigns(Home(load_settings().home)))
    except ScrapeAssetsError:
        # Each run reports a wrong setting, which must not hide the jobs.
        return []
    # Dagster's names have no hyphens, and `a-b` and `a_b` are two campaigns.
    plain = {slug: slug.replace("-", "_") for slug in scheduled}
    takers = Counter(plain.values())
    return [
        _definition(
            f"{name}_schedule" + f"_{zlib.crc32(slug.encode()):x}" * (takers[name] > 1),
            *(slug, *scheduled[slug]),
        )
        for slug, name in plain.items()
    ]


def _definition(
    name: str, slug: str, schedule: Schedule, kind: CampaignKind
) -> dg.ScheduleDefinition:
    def define(cron: str) -> dg.ScheduleDefinition:
        @dg.schedule(
            name=name,
            cron_schedule=cron,
            execution_timezone=schedule.timezone,
            job_name=JOBS[kind],
            tags={SCHEDULE_TAG: slug},
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description=f"Runs the campaign {slug} at `{schedule.cron}`, as its file says.",
        )
        def tick(
            context: dg.ScheduleEvaluationContext, settings: dg.ResourceParam[Settings]
        ) -> dg.RunRequest | dg.SkipReason:
            home, due = Home(settings.home), context.scheduled_execution_time
            if cron != schedule.cron and schedule.next_after(due - timedelta(seconds=1)) != due:
                return dg.SkipReason(f"{slug} is not due")
            if reason := _reason_to_skip(home, slug, schedule):
                return dg.SkipReason(f"{slug} {reason}")
            context.instance.add_dynamic_partitions(str(PARTITIONS[kind].name), [slug])
            return dg.RunRequest(partition_key=slug, tags={SCHEDULED_TAG: due.isoformat()})

        return tick

    with suppress(dg.DagsterInvalidDefinitionError):
        return define(schedule.cron)
    # Dagster does not know every form that a campaign's cron may have, such as `LW`.
    return define(_EVERY_MINUTE)


def _reason_to_skip(home: Home, slug: str, loaded: Schedule) -> str | None:
    campaign, activity = Campaigns(home).readable(slug), Activity(home)
    if not campaign or campaign.schedule != loaded:
        return "no longer has this schedule: reload the definitions"
    if activity.is_active(slug):
        return "is still running or queued"
    return "is paused" if activity.runs.is_paused(slug) else None
