"""Assets materialized as the Dagster UI would: any selection, from stored inputs."""

import dagster as dg
import polars as pl
import pytest

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import AbortError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.dagster_names import QUIET_CONSOLE
from scrape_assets.operations.runs import Fault, RunStatus, RunStore
from scrape_assets.orchestration import assets
from scrape_assets.orchestration.checks import checked, quality_check
from scrape_assets.orchestration.definitions import build_definitions, defs
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.orchestration.partitions import campaign_partitions
from scrape_assets.orchestration.resources import HttpResource
from scrape_assets.pipeline.run import StageOutput
from scrape_assets.warehouse import engine
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS

STAGES = [
    "raw_listings",
    "contact_pages",
    "extracted_emails",
    "extracted_phones",
    "validated_leads",
    "deduplicated_leads",
    "lead_exports",
]


@pytest.fixture
def materialize(home, tmp_path, demo_world):
    sources = [{"file": tmp_path / "shops.csv"}]
    Campaigns(home).save(parse_campaign({"name": "shops", "sources": sources}))
    with open_instance(home) as instance:
        instance.add_dynamic_partitions("campaign", ["shops"])

        def run(*names, partition="shops", definitions=defs, limits=None):
            resources = {name: {"config": config} for name, config in (limits or {}).items()}
            return definitions.resolve_implicit_global_asset_job_def().execute_in_process(
                {**QUIET_CONSOLE, "resources": resources},
                instance,
                partition_key=partition,
                asset_selection=[dg.AssetKey(name) for name in names],
                raise_on_error=False,
            )

        yield run


def checks(result):
    return {check.check_name: check.passed for check in result.get_asset_check_evaluations()}


def test_a_large_warehouse_is_written_and_read_alike(materialize, published, monkeypatch):
    monkeypatch.setattr(engine, "_LARGEST_FILE_BYTES", 0)
    assert materialize("raw_listings", "contact_pages").success
    sites = "SELECT DISTINCT site FROM {} WHERE site IS NOT NULL ORDER BY 1"
    assert published(sites.format("contact_pages")) == published(sites.format("raw_listings")) != []


@pytest.mark.no_cover
@pytest.mark.slow
def test_each_asset_alone_then_dbt_sees_a_lost_row(materialize, published, warehouse):
    for name in STAGES:
        result = materialize(name)
        assert checks(result) == {"quality": True}
        (event,) = result.get_asset_materialization_events()
        metadata = event.materialization.metadata
        assert published(f"SELECT count(*) FROM {name}") == [(metadata["dagster/row_count"].value,)]
        score = published("SELECT score FROM quality_scores WHERE asset = ?", name)
        assert score == [(metadata["score"].value,)]

    with warehouse.transaction() as session:
        session.execute("DELETE FROM validated_leads WHERE name LIKE 'Dovecote%'")
    assert checks(materialize("campaign_funnel", partition=None)) == {
        "every_site_has_an_outcome": True,
        "every_listing_is_validated": False,
        "every_listing_is_in_one_lead": False,
    }

    # Half-way through a run the stages disagree, which is no lost row.
    materialize("raw_listings")
    assert all(checks(materialize("campaign_funnel", partition=None)).values())
    assert published("SELECT stages_agree FROM campaign_funnel") == [(False,)]


def test_an_asset_without_its_input_says_what_to_do(materialize, home):
    assert not materialize("contact_pages").success
    record = RunStore(home).latest("shops")
    assert (record.fault, record.error) == (
        Fault.INPUT,
        "shops has no raw_listings yet: materialize that first",
    )


def test_a_wrong_shape_blocks_and_keeps_the_stored_rows(materialize, published):
    @dg.asset(
        partitions_def=campaign_partitions,
        io_manager_key="warehouse",
        check_specs=[quality_check(RAW_LISTINGS)],
    )
    def raw_listings(campaign_run: assets.Current):
        with campaign_run.stage("raw_listings") as run:
            yield from checked(run, RAW_LISTINGS, StageOutput(pl.DataFrame({"name": ["Yew"]})), {})

    materialize("raw_listings")
    before = published("FROM raw_listings")
    broken = dg.Definitions([raw_listings, assets.contact_pages], resources=defs.resources)
    result = materialize("raw_listings", "contact_pages", definitions=broken)
    assert checks(result) == {"quality": False}
    assert result.get_asset_materialization_events() == []
    assert published("FROM raw_listings") == before != []


@pytest.mark.parametrize(
    ("fault", "status", "attempts"),
    [
        (ConnectionResetError(), RunStatus.SUCCEEDED, 2),
        (AbortError("the resolver is down"), RunStatus.FAILED, 1),
        (KeyboardInterrupt(), RunStatus.INTERRUPTED, 1),
    ],
    ids=["crash", "abort", "interrupt"],
)
def test_only_a_crashed_step_is_retried(materialize, home, fault, status, attempts):
    calls = []

    class FailsOnce(HttpResource):
        def clients(self, settings, dns):
            calls.append(1)
            if len(calls) == 1:
                raise fault
            return super().clients(settings, dns)

    materialize("raw_listings", definitions=build_definitions(http=FailsOnce()))
    assert (RunStore(home).latest("shops").status, len(calls)) == (status, attempts)


def test_the_launchpads_limits_reach_the_clients(materialize):
    given = []

    class Watched(HttpResource):
        def clients(self, settings, dns):
            given.append(super().clients(settings, dns))
            return given[-1]

    limits = {"http": {"site_deadline": 7.0}, "dns": {"queries_per_second": 30.0}}
    materialize("raw_listings", definitions=build_definitions(http=Watched()), limits=limits)
    config = given[0].shared_by(2).config
    assert (config.site_deadline, config.dns.queries_per_second) == (7, 15)
    assert config.requests_per_second == Settings().requests_per_second


def test_replaced_settings_name_the_data_folder(materialize, home, tmp_path):
    other = Home(tmp_path / "other")
    Campaigns(other).save(Campaigns(home).load("shops"))
    materialize("raw_listings", definitions=build_definitions(settings=Settings(home=other.root)))
    assert Warehouse(other).read(RAW_LISTINGS, "shops").height > 50
    assert not home.warehouse.exists()
