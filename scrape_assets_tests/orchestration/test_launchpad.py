"""A partition's input, as the launchpad gives it."""

import dagster as dg
import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.operations.dagster_names import QUIET_CONSOLE
from scrape_assets.operations.store import Store
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.orchestration.jobs import job_named
from scrape_assets.orchestration.launchpad import save_given_input
from scrape_assets.pipeline.recipes.files import CampaignKind


def test_a_search_is_saved_so_that_later_runs_need_no_input():
    store = Store()
    for config in ({"find": "dentist", "in": "Austin, TX"}, {"region": "US"}, {}):
        save_given_input(store, "teeth", config, CampaignKind.LEADS)
    saved = store.campaigns.load("teeth")
    assert ([each.title for each in saved.sources], saved.region) == (
        ["dentist in Austin, TX"],
        "US",
    )


@pytest.mark.parametrize(
    ("config", "cause"),
    [({"file": "shops.csv"}, "whole path"), ({"recipe": "n8n-templates"}, "the other job")],
)
def test_an_input_that_cannot_work_makes_no_campaign(config, cause):
    with pytest.raises(InputError, match=cause):
        save_given_input(Store(), "first", config, CampaignKind.LEADS)
    assert Store().campaigns.names() == []


@pytest.mark.parametrize(("name", "cause"), [("first", "no input yet"), ("A b", "another name")])
def test_a_partition_that_is_no_campaign_says_why_and_raises_no_alert(home, name, cause):
    with open_instance(home) as instance:
        instance.add_dynamic_partitions("campaign", [name])
        with pytest.raises(dg.DagsterResourceFunctionError) as failure:
            job_named("build_leads").execute_in_process(QUIET_CONSOLE, instance, partition_key=name)
    assert cause in str(failure.value.__cause__)
    assert Store().alerts.open_counts() == {}
