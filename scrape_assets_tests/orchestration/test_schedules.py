from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.settings import Settings
from scrape_assets.operations.runs import RunStatus, RunStore
from scrape_assets.orchestration.definitions import defs
from scrape_assets.orchestration.schedules import campaign_schedules

HOURLY = "sources: [{file: a.csv}]\nschedule: {cron: 0 * * * *, timezone: Asia/Kolkata}\n"


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as ephemeral:
        yield ephemeral


@pytest.fixture
def tick(home, instance):
    (home.folder("campaigns") / "hourly.yaml").write_text(HOURLY)

    def evaluate(hours_asleep):
        cursor = hours_asleep and (datetime.now(UTC) - timedelta(hours=hours_asleep)).isoformat()
        context = dg.build_sensor_context(
            instance=instance, cursor=cursor, definitions=defs, resources={"settings": Settings()}
        )
        return campaign_schedules(context)

    return evaluate


def test_files_become_partitions_and_a_bad_one_stops_nothing(tick, home, instance):
    (home.folder("campaigns") / "broken.yaml").write_text("sources: 3")
    instance.add_dynamic_partitions("campaign", ["deleted"])
    result = tick(None)
    added, removed = result.dynamic_partitions_requests
    assert (added.partition_keys, removed.partition_keys) == (["broken", "hourly"], ["deleted"])
    assert result.run_requests == []
    assert "broken.yaml" in result.skip_reason.skip_message


def test_missed_times_give_one_run_in_the_campaigns_zone(tick):
    (request,) = tick(5).run_requests
    assert request.partition_key == "hourly"
    assert datetime.fromisoformat(request.tags["scrape_assets/scheduled_for"]).minute == 30


def test_a_running_campaign_is_skipped(tick, home):
    with Campaigns(home).running("hourly"):
        assert tick(5).skip_reason.skip_message == "hourly is still running"


@pytest.mark.parametrize(("ended", "requests"), [(RunStatus.PAUSED, 0), (None, 1)])
def test_a_pause_holds_the_schedule_and_a_kill_does_not(tick, home, ended, requests):
    RunStore(home).begin("one", "hourly", RunOptions())
    if ended:
        RunStore(home).end("one", ended)
    assert len(tick(5).run_requests) == requests


def test_a_catalogue_has_its_own_partitions_and_job(tick, home):
    text = HOURLY.replace("file: a.csv", "recipe: n8n-templates")
    (home.folder("campaigns") / "flows.yaml").write_text(text)
    result = tick(5)
    assert {(each.partition_key, each.job_name) for each in result.run_requests} == {
        ("flows", "build_catalogue"),
        ("hourly", "build_leads"),
    }
    added = {r.partitions_def_name: r.partition_keys for r in result.dynamic_partitions_requests}
    assert added == {"campaign": ["hourly"], "catalogue": ["flows"]}
