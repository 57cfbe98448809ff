"""What a run changed, and the one selection behind the list and the export."""

import json
from datetime import UTC, datetime

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.settings import Settings
from scrape_assets.demo.web import CannedReply
from scrape_assets.operations.alerts.reporting import report_run
from scrape_assets.operations.runs import RunRecord, RunStatus
from scrape_assets.service import editing
from scrape_assets.service.reviews import decide
from scrape_assets_tests.leads_for_export import names
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR

pytestmark = pytest.mark.no_cover


def test_each_change_is_recorded_counted_and_a_filter(user, cli, api, web):
    def shop(name, number, **fields):
        return {"name": name, "address": f"{number} {name} Road", **fields}

    site = user.site("fern.example", "Fern")
    same = [shop("Alder", 1, email="a@alder.example"), shop("Fern", 6, website=site)]
    first = [
        shop("Birch", 2),
        shop("Cedar", 3, email="a@cedar.example"),
        shop("Dove", 4, email="a@dove.example"),
    ]
    user.run(*same, *first, shop("Elm", 5), shop("Gorse", 7))
    assert api.get("/campaigns/co/changes").json()["summary"] == "7 new"
    web.add("fern.example", {"/": CannedReply("", 410)})
    edited = [
        shop("Birch", 2, email="a@birch.example"),
        shop("Cedar", 3, email="b@cedar.example"),
        shop("Dove", 4),
    ]
    started_at = datetime.now(UTC)
    # The second run finishes one that was cut short.
    for _ in range(2):
        user.run(
            *same,
            *edited,
            shop("Elm", 5, closed="yes"),
            shop("Hazel", 8),
            refresh=True,
            started_at=started_at,
        )

    changes = api.get("/campaigns/co/changes").json()
    assert changes["summary"] == (
        "1 new, 1 gained an email, 1 changed email, 1 lost an email, 1 closed, 1 lost a website,"
        " 1 no longer listed"
    )
    found = [
        api.get(f"/campaigns/co/leads?change={each['change']}").json()["items"]
        for each in changes["counts"]
    ]
    assert [lead["name"] for (lead,) in found] == [
        "Hazel",
        "Birch",
        "Cedar",
        "Dove",
        "Elm",
        "Fern",
        "Gorse",
    ]
    assert user.exported(change="email_found") == [("Birch", "a@birch.example")]
    shown = cli("changes", "co", "--change", "closed").out
    assert (shown.startswith(changes["summary"]), "Elm" in shown, "Hazel" in shown) == (
        True,
        True,
        False,
    )

    user.run(replace=True)
    assert cli("changes", "co").out.startswith("Nothing changed")


def test_a_merge_or_a_split_is_no_new_lead_and_a_dropped_one_is_unlisted(user, api):
    twin = OKAPI | {"name": "Okapi Books Ltd"}
    user.run(OKAPI, ZEPHYR)
    (lead,) = user.run(OKAPI, twin, replace=True)
    assert api.get("/campaigns/co/changes").json()["summary"] == "1 no longer listed"
    decide(user.store, "co", "split", *lead["listing_ids"])
    assert len(user.run()) == 2
    assert api.get("/campaigns/co/changes").json()["counts"] == []


def test_a_campaign_can_send_its_summary(user, web, monkeypatch):
    web.add("127.0.0.1", {"/hook": "{}"})
    monkeypatch.setenv("SCRAPE_ASSETS_ALERT_URLS", f"json://127.0.0.1:{web.port}/hook")
    user.run(OKAPI, ZEPHYR)
    now, run_id = datetime.now(UTC), user.warehouse.query("SELECT run_id FROM lead_changes")[0, 0]
    record = RunRecord(
        run_id=run_id,
        campaign="co",
        status=RunStatus.SUCCEEDED,
        options=RunOptions(),
        started_at=now,
        first_started_at=now,
    )
    for is_asked in (False, True):
        campaign = editing.with_changes(
            user.store.campaigns.load("co"), {"alerts.send_summary": is_asked}
        )
        user.store.campaigns.save(campaign)
        report_run(Settings(), record, {})
    (sent,) = (json.loads(request.body) for request in web.requests("127.0.0.1"))
    assert (sent["title"], sent["message"], sent["type"]) == ("scrape-assets: co", "2 new", "info")


def test_the_export_holds_what_the_list_shows(user, api, cli, tmp_path):
    user.run(
        OKAPI | {"state": "TX", "category": "Book shop"},
        OKAPI | {"name": "Okapi Books & Stationery"},
        ZEPHYR | {"name": "Zéphyr Große Schuhe", "city": "Łódź", "state": "Łódzkie", "email": ""},
        {"name": "ΟΔΟΣ Cafe", "city": "Eastmere", "category": "Café"},
    )
    okapi, zephyr, cafe = (lead["name"] for lead in user.leads())
    cases = [
        ({"q": "zephyr grosse"}, [zephyr]),
        ({"q": "LODZ"}, [zephyr]),
        ({"q": "canal"}, [okapi]),
        ({"q": "stationery"}, [okapi]),
        ({"q": "οδός"}, [cafe]),
        ({"q": "(202) 555-0101"}, [okapi]),
        ({"city": "eastmere"}, [okapi, cafe]),
        ({"city": "lodz", "state": "lodzkie"}, [zephyr]),
        ({"state": "Texas"}, [okapi]),
        ({"categories": ["cafe", "BOOK_SHOP"]}, [okapi, cafe]),
        ({"min_score": 30}, [okapi, zephyr]),
        ({"tier": "D"}, [cafe]),
        ({"email_status": "domain_accepts_mail"}, [okapi]),
        ({"change": "new", "has_phone": False}, [cafe]),
        ({"q": "%"}, []),
    ]
    for wanted, expected in cases:
        listed = api.get("/campaigns/co/leads", params=wanted).json()["items"]
        assert [lead["name"] for lead in listed] == expected, wanted
        assert api.post("/campaigns/co/exports/preview", json=wanted).json()["row_count"] == len(
            expected
        )
        assert names(user.export(**wanted).batch.path) == expected
    assert api.get("/campaigns/co/facets").json()["cities"] == ["Eastmere", "Łódź"]
    assert api.post("/campaigns/co/exports", json={"where": "true"}).status_code == 422

    options = (
        "--town",
        "Eastmere",
        "--where",
        "lead_id IN (SELECT lead_id FROM lead_merges) AND first_seen > DATE '2020-01-01'",
    )
    assert cli("export", "co", "--to", "some.csv", *options).status == 0
    assert names(tmp_path / "some.csv") == [okapi]
    for where in ("emial IS NULL", "true; DROP TABLE lead_merges", ""):
        result = cli("export", "co", "--to", "none.csv", "--where", where)
        assert (result.status, "--where" in result.err) == (2, True)
    assert "lead_merges" not in str(user.warehouse.query("FROM audit_log").rows())
