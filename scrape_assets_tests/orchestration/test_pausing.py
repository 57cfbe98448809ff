import dagster as dg

from scrape_assets.operations.dagster_names import PARTITION_TAG
from scrape_assets.operations.runs import RunStatus
from scrape_assets.orchestration.campaign_run import campaign_run_resource
from scrape_assets.orchestration.schedules import SCHEDULED_TAG
from scrape_assets.service import controls
from scrape_assets_tests.background_runs import add_campaign, service
from scrape_assets_tests.conftest import wait_for

__all__ = ["add_campaign", "service"]


def test_a_scheduled_run_that_was_paused_in_dagsters_queue_stops(service, add_campaign):
    @dg.op(required_resource_keys={"campaign_run"})
    def work(context):
        with context.resources.campaign_run.stage("raw_listings"):
            wait_for(lambda: False, 60)

    @dg.job(resource_defs={"campaign_run": campaign_run_resource, "settings": service.settings})
    def scheduled():
        work()

    add_campaign()
    controls.pause(service, "shops")
    tags = {PARTITION_TAG: "shops", SCHEDULED_TAG: "2026-01-05T06:00:00+00:00"}
    scheduled.execute_in_process(tags=tags, raise_on_error=False)

    assert service.runs.latest("shops").status == RunStatus.PAUSED
