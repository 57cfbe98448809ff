import json
from datetime import UTC, datetime

import pytest

from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.campaign.options import AlertOptions
from scrape_assets.core.settings import Settings
from scrape_assets.demo.web import CannedReply, Web
from scrape_assets.operations.alerts import rules
from scrape_assets.operations.alerts.reporting import report_run, send_alerts
from scrape_assets.operations.logs import LogSearch
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.quality import QUALITY_SCORES

WHERE = "\nThe run, in the dashboard: /campaigns/shops/runs?run=run"


@pytest.fixture(autouse=True)
def _campaign(home):
    (home.folder("campaigns") / "shops.yaml").write_text("sources: [{file: shops.csv}]\n")


@pytest.fixture
def hooks(monkeypatch):
    """Two webhooks on loopback. Gives the messages that one of them has been sent."""
    with Web() as web:
        web.add(
            "127.0.0.1", {"/steady-secret": "{}", "/flaky-secret": [CannedReply(status=500), "{}"]}
        )
        urls = (f"json://127.0.0.1:{web.port}/{name}-secret" for name in ("flaky", "steady"))
        monkeypatch.setenv("SCRAPE_ASSETS_ALERT_URLS", " ".join(urls))
        yield lambda name: [json.loads(r.body)["message"] for r in web.log if name in r.path]


def end_run(
    status=RunStatus.SUCCEEDED, error=None, checks=None, run_id="run", succeeded=(), **options
):
    now = datetime.now(UTC)
    record = RunRecord(
        run_id=run_id,
        campaign="shops",
        status=status,
        options=RunOptions(**options),
        started_at=now,
        first_started_at=now,
        error=error,
    )
    report_run(Settings(), record, checks or {}, succeeded)
    return [alert.kind for alert in Store().alerts.latest(campaign=None, only_open=True, limit=9)]


def raised(findings):
    return [finding.kind for finding in findings if finding.message]


@pytest.mark.parametrize(
    ("sites", "kinds"),
    [
        ({"ok": 70, "blocked": 5, "dead": 25}, []),
        ({"ok": 94, "blocked": 6}, ["block_rate"]),
        ({"ok": 69, "timeout": 31}, ["success_rate"]),
        ({"ok": 7, "dead": 3, "not_crawled": 90}, []),
        ({"not_crawled": 5}, []),
    ],
)
def test_the_rates_alert_only_past_their_limits(sites, kinds):
    assert raised(rules.crawl_findings(sites, AlertOptions())) == kinds


@pytest.mark.parametrize(
    ("yields", "collapsed"),
    [
        ([0.0], False),
        ([0.3, 0.6], False),
        ([0.29, 0.6], True),
        ([0, 0], False),
        ([0.2, 0.1, 0.6, 0.6], True),
    ],
)
def test_yield_is_compared_with_the_median_of_earlier_runs(yields, collapsed):
    assert bool(raised(rules.yield_findings(yields, AlertOptions()))) == collapsed


def test_a_cause_is_sent_once_to_each_webhook_until_a_run_is_free_of_it(hooks):
    end_run(RunStatus.FAILED, "line 7 is broken")
    assert hooks("steady") == hooks("flaky") == [f"The run failed: line 7 is broken{WHERE}"]
    send_alerts(Settings())
    end_run(RunStatus.FAILED, "line 1,204 is broken")
    assert end_run(RunStatus.PAUSED) == ["run_failed"]
    assert (len(hooks("steady")), len(hooks("flaky"))) == (1, 2)

    assert end_run(RunStatus.FAILED, "jo@tansy.example is missing") == ["run_failed"] * 2
    assert hooks("steady")[1] == f"The run failed: [hidden] is missing{WHERE}"
    assert end_run(succeeded=["raw_listings"]) == []
    end_run(RunStatus.FAILED, "line 7 is broken")
    assert len(hooks("steady")) == 3
    log = " ".join(line.message for line in Store().log.search(LogSearch()))
    assert "URL 1 of SCRAPE_ASSETS_ALERT_URLS did not take" in log
    assert "secret" not in log


@pytest.mark.parametrize(
    ("stage", "fault", "later", "is_open"),
    [
        ("raw_listings", Fault.INPUT, {"succeeded": ["lead_exports"]}, True),
        ("raw_listings", Fault.INPUT, {"succeeded": ["raw_listings"], "offline": True}, False),
        ("contact_pages", Fault.ABORT, {"succeeded": ["contact_pages"], "offline": True}, True),
        ("contact_pages", Fault.ABORT, {"succeeded": ["contact_pages"]}, False),
        ("lead_exports", Fault.CRASH, {"succeeded": ["lead_exports"], "offline": True}, False),
        ("", Fault.CRASH, {"succeeded": ["lead_exports"]}, True),
        ("", Fault.CRASH, {"succeeded": ["catalog_items"]}, False),
    ],
)
@pytest.mark.parametrize("ends", [(RunStatus.SUCCEEDED,), (RunStatus.FAILED, "another fault")])
def test_a_failure_is_resolved_by_its_own_stage(stage, fault, later, is_open, ends):
    runs = Store().runs
    runs.begin("run", "shops", RunOptions())
    runs.advance("run", stage, 0, None, None)
    runs.end("run", RunStatus.FAILED, "it broke", fault)
    report_run(Settings(), runs.get("run"), {})
    end_run(*ends, run_id="later", **later)
    assert ("run" in Store().alerts.failed_runs("shops").values()) == is_open


def test_a_check_stays_open_until_that_check_passes_and_a_dismissed_one_stays_quiet():
    failing = {"contact_pages.quality": "score 0.1", "raw_listings.quality": None}
    assert end_run(checks=failing) == ["check_failed"]
    assert end_run(checks={"raw_listings.quality": None}) == ["check_failed"]
    Store().alerts.dismiss(1)
    assert end_run(checks=failing) == []
    end_run(checks={"contact_pages.quality": None})
    assert end_run(checks=failing) == ["check_failed"]


def test_stored_pages_and_scores_are_judged_by_the_campaigns_own_limits(warehouse):
    pages = [{"role": "home", "status": status} for status in ("ok", "ok", "blocked")]
    scores = [
        {"run_id": run, "asset": asset, "parts": parts, "checked_at": datetime.now(UTC)}
        for run, parts in (("before", '{"yield": 0.8}'), ("run", '{"valid": 1}'))
        for asset in ("contact_pages", "deduplicated_leads")
    ]
    with warehouse.transaction() as session:
        session.append(CONTACT_PAGES, "shops", CONTACT_PAGES.frame(pages))
        session.append(QUALITY_SCORES, "shops", QUALITY_SCORES.frame(scores))
    passed = {"contact_pages.quality": None}

    assert end_run(checks=passed, run_id="built-neither") == []
    assert end_run(checks=passed, offline=True) == ["yield_collapse"]
    assert end_run(checks=passed) == ["success_rate", "block_rate", "yield_collapse"]
    limits = {"min_success_rate": 0.6, "ignore": ["yield_collapse"]}
    campaign = {"name": "shops", "sources": [{"file": "a.csv"}], "alerts": limits}
    Store().campaigns.save(parse_campaign(campaign))
    assert end_run(checks=passed) == ["block_rate"]


def test_the_commands_list_dismiss_and_try_delivery(cli, hooks, monkeypatch):
    tried = cli("alerts", "test")
    assert tried.status == 1
    assert "URL 1 of SCRAPE_ASSETS_ALERT_URLS did not take" in tried.out
    assert cli("alerts", "test").status == 0
    monkeypatch.setenv("SCRAPE_ASSETS_ALERT_URLS", "nonsense")
    assert "not an apprise URL" in cli("alerts", "test").out
    monkeypatch.delenv("SCRAPE_ASSETS_ALERT_URLS")
    assert cli("alerts", "test").status == 2

    end_run(RunStatus.FAILED, "no such file")
    assert "no such file" in cli("alerts", "list").out
    assert cli("alerts", "dismiss", 1).status == 0
    assert "no such file" not in cli("alerts", "list").out
    assert "dismissed" in cli("alerts", "list", "--all").out
