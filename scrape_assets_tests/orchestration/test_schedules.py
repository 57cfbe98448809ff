from datetime import UTC, datetime

import dagster as dg
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.settings import Settings
from scrape_assets.operations.run_queue import Launcher
from scrape_assets.operations.runs import RunStatus
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.orchestration.jobs import build_definitions
from scrape_assets.orchestration.schedules import campaign_schedules
from scrape_assets.orchestration.upkeep import campaign_upkeep
from scrape_assets_tests.background_runs import foreign_run, service

__all__ = ["service"]
HOURLY = "sources: [{file: a.csv}]\nschedule: {cron: 0 * * * *, timezone: Asia/Kolkata}\n"


@pytest.fixture
def instance(home):
    with open_instance(home) as opened:
        yield opened


@pytest.fixture
def write(home):
    return lambda slug, text=HOURLY: (home.folder("campaigns") / f"{slug}.yaml").write_text(text)


@pytest.fixture
def tick(instance):
    def evaluate(schedule, at=datetime(2026, 1, 30, 0, 30, tzinfo=UTC)):
        resources = {"settings": Settings()}
        return schedule(dg.build_schedule_context(instance, at, resources=resources))

    return evaluate


@pytest.fixture
def upkeep(instance):
    def evaluate(cursor=None):
        resources = {"settings": Settings()}
        return campaign_upkeep(
            dg.build_sensor_context(instance=instance, cursor=cursor, resources=resources)
        )

    return evaluate


def test_each_scheduled_campaign_has_its_own_schedule_and_a_bad_file_stops_none(write, tick):
    write("a-b")
    write("a_b")
    write("flows", HOURLY.replace("file: a.csv", "recipe: n8n-templates"))
    write("broken", "sources: 3")
    write("by-hand", "sources: [{file: a.csv}]")

    schedules = campaign_schedules()

    assert {(each.cron_schedule, each.execution_timezone) for each in schedules} == {
        ("0 * * * *", "Asia/Kolkata")
    }
    assert [(tick(each).partition_key, each.job_name) for each in schedules] == [
        ("a-b", "build_leads"),
        ("a_b", "build_leads"),
        ("flows", "build_catalogue"),
    ]
    merged = dg.Definitions.merge(build_definitions(), dg.Definitions(schedules=schedules))
    dg.Definitions.validate_loadable(merged)


def test_a_cron_that_dagster_does_not_know_still_fires_at_its_time(write, tick):
    write("shops", "sources: [{file: a.csv}]\nschedule: {cron: 30 0 LW * *}")
    (schedule,) = campaign_schedules()
    assert tick(schedule).partition_key == "shops"
    assert isinstance(tick(schedule, datetime(2026, 1, 29, 0, 30, tzinfo=UTC)), dg.SkipReason)


def test_a_running_or_paused_campaign_is_skipped_and_a_killed_one_is_not(write, tick, service):
    write("shops")
    (schedule,) = campaign_schedules()
    with foreign_run(service, "shops"):
        assert tick(schedule).skip_message == "shops is still running or queued"
    assert tick(schedule).partition_key == "shops"
    service.runs.end("going", RunStatus.PAUSED)
    assert tick(schedule).skip_message == "shops is paused"


def test_files_become_partitions_and_one_added_in_dagster_stays(write, upkeep, instance):
    write("shops")
    write("broken", "sources: 3")
    instance.add_dynamic_partitions("campaign", ["deleted", "added"])
    added, removed = upkeep('["deleted"]').dynamic_partitions_requests
    assert (added.partition_keys, removed.partition_keys) == (["broken", "shops"], ["deleted"])


def test_a_broken_file_raises_an_alert_only_if_it_has_a_schedule(write, upkeep, service):
    write("shops", HOURLY + "colour: [red")
    write("by-hand", "sources: 3")
    upkeep()
    upkeep()
    (alert,) = service.alerts.latest(campaign=None, only_open=True, limit=9)
    assert (alert.campaign, alert.kind, alert.runs) == ("shops", "broken_schedule", 1)
    write("shops")
    upkeep()
    assert service.alerts.open_counts() == {}


def test_a_queued_run_that_was_deleted_in_dagster_is_no_longer_queued(write, upkeep, service):
    write("shops")
    service.queue.add("gone", "shops", RunOptions(), Launcher.DAGSTER)
    upkeep()
    assert (service.queue.entries(), service.runs.latest("shops").status) == ([], "cancelled")
