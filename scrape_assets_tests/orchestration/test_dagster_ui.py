"""The real webserver and daemon, in a real browser."""

import psutil
import pytest

from scrape_assets.operations.runs import RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.service.dagster_ui import dagster_services
from scrape_assets_tests.conftest import wait_for

SCORE = "SELECT score FROM quality_scores WHERE campaign = 'clicked' AND asset = 'validated_leads'"


@pytest.mark.timeout(600)
def test_a_click_and_a_cron_tick_each_run_a_campaign(demo_world, page, tmp_path, published):
    store = Store()
    campaigns = store.home.folder("campaigns")
    (campaigns / "clicked.yaml").write_text(f"sources: [{{file: {tmp_path / 'shops.csv'}}}]\n")
    (tmp_path / "one.csv").write_text("name\nTansy Tea Rooms\n")
    timed = f"sources: [{{file: {tmp_path / 'one.csv'}}}]\n"

    def succeeded(slug):
        return any(run.status == RunStatus.SUCCEEDED for run in store.runs.history(slug))

    with dagster_services(store, 0) as dagster:
        dagster.wait_until_ready()
        page.goto(f"{dagster.url}/locations/scrape_assets/jobs/build_leads")
        page.get_by_role("button", name="Materialize all").click()
        page.get_by_role("button", name="All", exact=True).click()
        page.get_by_role("button", name="Launch 1 run").click()
        # Written while Dagster runs: it must become a partition without a restart.
        (campaigns / "timed.yaml").write_text(timed + "schedule: {cron: '* * * * *'}\n")
        wait_for(lambda: succeeded("clicked"), 240)

        ((score,),) = published(SCORE)
        page.goto(f"{dagster.url}/assets/validated_leads?view=partitions&partition=clicked")
        page.get_by_role("row", name=f"score {score}").wait_for()
        page.goto(f"{dagster.url}/assets/validated_leads?view=checks")
        page.get_by_text("score/yield").first.wait_for()
        page.goto("about:blank")

        wait_for(lambda: succeeded("timed"), 240)
        assert published("SELECT name FROM deduplicated_leads WHERE campaign = 'timed'") == [
            ("Tansy Tea Rooms",)
        ]
        family = psutil.Process(dagster.process.pid).children(recursive=True)

    assert psutil.wait_procs(family, timeout=30)[1] == []
