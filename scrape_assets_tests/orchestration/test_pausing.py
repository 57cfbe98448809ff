import threading

import dagster as dg
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.operations.dagster_names import PARTITION_TAG, SCHEDULED_TAG
from scrape_assets.operations.run_queue import Launcher
from scrape_assets.operations.runs import RunStatus
from scrape_assets.orchestration.campaign_run import campaign_run_resource
from scrape_assets.service import controls
from scrape_assets_tests.background_runs import add_campaign, foreign_run, service

__all__ = ["add_campaign", "service"]
RUN_ID = "00000000-0000-4000-8000-000000000000"


@pytest.fixture
def execute(service, add_campaign):
    """Runs a job of the campaign. Gives its status in Dagster, and whether it did its work."""
    add_campaign()
    worked = []

    @dg.op(required_resource_keys={"campaign_run"})
    def work():
        worked.append(True)

    @dg.job(resource_defs={"campaign_run": campaign_run_resource, "settings": service.settings})
    def job():
        work()

    def run(**tags):
        with dg.DagsterInstance.ephemeral() as instance:
            tags = {PARTITION_TAG: "shops", **tags}
            job.execute_in_process(
                instance=instance, tags=tags, raise_on_error=False, run_id=RUN_ID
            )
            return instance.get_run_by_id(RUN_ID).status.value, bool(worked)

    return run


def test_a_scheduled_run_of_a_paused_campaign_does_not_begin(service, execute):
    controls.pause(service, "shops")
    assert execute(**{SCHEDULED_TAG: "2026-01-05T06:00:00+00:00"}) == ("CANCELED", False)
    assert service.runs.is_paused("shops")


def test_a_run_that_was_paused_in_dagsters_queue_does_not_begin(service, execute):
    service.queue.add(RUN_ID, "shops", RunOptions(), Launcher.DAGSTER)
    controls.pause(service, "shops")
    assert execute() == ("CANCELED", False)
    assert (service.runs.latest("shops").status, service.queue.entries()) == (RunStatus.PAUSED, [])


def test_a_second_launch_waits_for_the_first(service, execute):
    begun = threading.Event()

    def first():
        with foreign_run(service, "shops"):
            begun.set()
            threading.Event().wait(2.5)
            service.runs.end("going", RunStatus.SUCCEEDED)

    threading.Thread(target=first).start()
    begun.wait()
    assert execute() == ("SUCCESS", True)
    assert [each.status for each in service.runs.history("shops")] == [RunStatus.SUCCEEDED] * 2
