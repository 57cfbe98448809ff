"""What runs of only some assets, and offline runs, leave in the marts, checks and alerts."""

import dagster as dg
import pytest

from scrape_assets.assistant import server as assistant
from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.demo.web import CannedReply
from scrape_assets.operations.dagster_names import run_config
from scrape_assets.operations.store import Store
from scrape_assets.orchestration.definitions import defs
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.orchestration.jobs import job_named
from scrape_assets.service.quality import campaign_quality
from scrape_assets.service.status import campaign_detail
from scrape_assets_tests.loopback_web import authority, dns, quick_retries, web
from scrape_assets_tests.stand_ins.catalogues import shop

__all__ = ["authority", "dns", "quick_retries", "web"]
pytestmark = pytest.mark.no_cover


@pytest.fixture
def materialize(home, monkeypatch, dns, quick_retries):
    """Runs some assets of the campaign `shops`, or all that its job has."""
    monkeypatch.setenv("SCRAPE_ASSETS_DNS_SERVERS", dns.setting)
    monkeypatch.setenv("SCRAPE_ASSETS_ALLOW_NETWORKS", "127.0.0.1/32")
    monkeypatch.setenv("SCRAPE_ASSETS_REQUESTS_PER_SECOND", "200")
    with open_instance(home) as instance:

        def run(*names, job="build_leads", **options):
            partitions = "campaign" if job == "build_leads" else "catalogue"
            instance.add_dynamic_partitions(partitions, ["shops"])
            definition = defs.resolve_implicit_global_asset_job_def() if names else job_named(job)
            return definition.execute_in_process(
                run_config(RunOptions(**options)),
                instance,
                partition_key="shops",
                asset_selection=[dg.AssetKey(name) for name in names] or None,
                raise_on_error=False,
            )

        yield run


@pytest.fixture
def listings(tmp_path, web):
    """One listing, whose site refuses the crawler."""
    url = web.add("tansy.example", {"/": CannedReply(status=403)})
    path = tmp_path / "shops.csv"
    path.write_text(f"name,address,phone,website\nTansy Tea,7 Lime Walk,+12025550101,{url}\n")
    Store().campaigns.save(parse_campaign({"name": "shops", "sources": [{"file": path}]}))
    return path


def open_alerts(kind):
    alerts = Store().alerts.latest(campaign="shops", only_open=True, limit=99)
    return [alert.message for alert in alerts if alert.kind == kind]


def test_leads_are_called_outdated_everywhere_until_rebuilt(materialize, listings, published, cli):
    whole = materialize(offline=True)
    for event in whole.get_asset_materialization_events():
        (name,), rows = event.asset_key.path, event.materialization.metadata["dagster/row_count"]
        assert published(f"SELECT count(*) FROM {name}") == [(rows.value,)]
    assert campaign_detail(Store(), "shops").outdated is None

    materialize("extracted_emails", offline=True)
    assert published("SELECT stages_agree FROM campaign_funnel") == [(False,)]
    behind = published("SELECT asset, input FROM outdated_assets")
    assert behind == [("validated_leads", "extracted_emails")]
    outdated = campaign_detail(Store(), "shops").outdated
    assert "materialize validated_leads and everything downstream" in outdated.message
    assert assistant.campaign_status()[0].outdated == outdated
    assert assistant.list_leads("shops").outdated == outdated
    assert assistant.export_leads("shops").warnings == [outdated.for_export]
    assert outdated.for_export in cli("export", "shops", "--to", "a.csv").err
    for command in (("campaign", "list"), ("changes", "shops"), ("sql", "FROM exportable_leads")):
        assert outdated.message in cli(*command).err

    materialize("validated_leads", offline=True)
    assert campaign_detail(Store(), "shops").outdated.assets == ["deduplicated_leads"]
    materialize("deduplicated_leads", offline=True)
    assert published("SELECT stages_agree FROM campaign_funnel") == [(True,)]
    assert cli("campaign", "list").err == ""


def test_an_alert_stays_open_until_what_failed_has_succeeded(materialize, listings, published):
    materialize()
    low_reach = "Check contact_pages.quality failed: score 0.00 is under 0.3: reach is 0%"
    assert low_reach in open_alerts("check_failed")

    offline = materialize("contact_pages", offline=True)
    assert (offline.success, offline.get_asset_check_evaluations()) == (True, [])
    verdicts = "SELECT passed FROM quality_scores WHERE asset = 'contact_pages' ORDER BY checked_at"
    assert published(verdicts) == [(False,), (None,)]
    assert low_reach in open_alerts("check_failed")

    elsewhere = listings.rename(listings.with_suffix(".txt"))
    # Nothing links these two, so the second runs whatever becomes of the first.
    materialize("raw_listings", "validated_leads")
    failed = Store().runs.latest("shops")
    assert (failed.status, failed.stage) == ("failed", "raw_listings")
    assert materialize("deduplicated_leads").success
    assert len(open_alerts("run_failed")) == 1
    elsewhere.rename(listings)
    materialize("raw_listings", offline=True)
    assert open_alerts("run_failed") == []


def test_a_blocked_catalogue_does_not_score_better_for_it(materialize, web):
    def run(**options):
        materialize(job="build_catalogue", **options)
        last = campaign_quality(Store(), "shops").history[-1]
        return last.score, last.failed_checks, last.skipped_checks

    base = web.add("site.example", shop(4) | {"/p3.html": CannedReply(status=404)})
    source = {"recipe": "darwin-products", "base_url": base}
    Store().campaigns.save(parse_campaign({"name": "shops", "sources": [source]}))
    assert run() == (0.75, 1, 0)

    web.add("site.example", dict.fromkeys(shop(4), CannedReply(status=403)))
    assert run(refresh=True) == (0, 1, 0)
    assert run(offline=True) == (0.75, 1, 0)
    assert len(open_alerts("run_failed")) == len(open_alerts("check_failed")) == 1
