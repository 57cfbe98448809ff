"""Every figure equals the list that it opens, and old leads and alerts say what they are."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.campaign.options import AlertKind
from scrape_assets.demo.web import CannedReply
from scrape_assets.operations.alerts.rules import AlertFinding
from scrape_assets.operations.runs import RunStatus
from scrape_assets.orchestration.mart_tables import build_marts
from scrape_assets.service import corrections, privacy, reviews
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets_tests.dashboard.browsing import button, labelled, link
from scrape_assets_tests.loopback_web import authority, dns, http, quick_retries, web  # noqa: F401
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR, user  # noqa: F401


def shop(name, number, **more):
    return {"name": name, "address": f"{number} Mill Lane", "city": f"Town {number}", **more}


def muddle(user, web):  # noqa: F811
    """Leaves 7 leads: 3 on one blocked site, 1 suppressed, 1 merged and 1 corrected by hand."""
    blocked = web.add("chain.example", {"/": CannedReply(status=403)})
    user.run(OKAPI, shop("Gone Goods", 9))
    user.run(
        *(OKAPI, OKAPI | {"name": "Okapi Books Ltd"}, ZEPHYR),
        *(shop("Chain Cuts", number, website=blocked) for number in (1, 2, 3)),
        *(shop("Wren Tea", 4, email="a@wren.example"), shop("Tansy", 5, email="b@tansy.example")),
        shop("Nook", 6),
        replace=True,
    )
    build_marts(user.warehouse)
    wren, tansy, nook = (user.lead(name)["lead_id"] for name in ("Wren Tea", "Tansy", "Nook"))
    reviews.decide(user.store, "co", "merge", wren, tansy)
    corrections.correct_lead(user.warehouse, "co", nook, {"email": "hi@nook.example"})
    privacy.suppress(user.warehouse, [parse_contact(ZEPHYR["email"])])


def test_every_linked_figure_equals_its_list(user, web, visit, page):  # noqa: F811
    muddle(user, web)
    visit("/")
    expect(page.get_by_role("main")).to_contain_text("7 leads43% with an email")
    visit("/campaigns/co")
    expect(page.get_by_text("1 no longer listed, now merged or dropped")).to_be_visible()

    # A bar has its figure beside the link, and the others have it within.
    figures = page.locator("main a[href*='/leads']:not(nav a)").evaluate_all(
        "links => links.map(a => [a.search, (a.closest('li') ?? a).textContent])"
    )
    shown = [(search, int(re.search(r"\d+", text)[0])) for search, text in figures]
    assert set(shown) == {
        ("", 7),
        ("?change=new", 6),
        ("?email=yes", 3),
        ("?reason=site_not_read", 3),
        ("?reason=suppressed", 1),
        ("?site=blocked", 3),
    }
    for search, figure in dict(shown).items():
        visit(f"/campaigns/co/leads{search}")
        counted = re.compile(rf"(?<!\d){figure} leads?$")
        expect(labelled(page, "Pages")).to_have_text(counted)
        button(page, "Export").click()
        expect(page.get_by_role("dialog").get_by_role("status").locator("b")).to_have_text(counted)


def test_outdated_leads_say_so_until_updated(user, visit, page, publish, slow_start):  # noqa: F811
    user.run(OKAPI)
    build = {"run_id": "alone", "asset": "extracted_emails", "built_at": datetime.now(UTC)}
    publish("co", partition_builds=[build])
    notice = page.get_by_text("older than their inputs")
    visit("/")
    expect(page.get_by_text("Leads out of date")).to_be_visible()
    for path in ("/campaigns/co", "/campaigns/co/exports", "/campaigns/co/leads"):
        visit(path)
        expect(notice).to_be_visible()
    button(page, "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("older than their inputs")
    page.keyboard.press("Escape")

    button(page, "Update the leads").click()
    expect(labelled(page, "Status")).to_have_text(re.compile("Queued|Starting"))
    expect(notice).to_have_count(0)


def test_an_alert_links_to_its_run_if_it_has_one(add_campaign, service, visit, page):
    add_campaign("shops")
    service.runs.add_unstarted("first", "shops", RunOptions(), RunStatus.FAILED, "no such file")
    service.alerts.note("shops", "first", AlertFinding(AlertKind.RUN_FAILED, "", "It failed"))
    service.alerts.note("shops", "", AlertFinding(AlertKind.BROKEN_SCHEDULE, "", "A bad file"))
    for path in ("/alerts", "/campaigns/shops"):
        visit(path)
        expect(page.get_by_text("Schedule cannot fire")).to_be_visible()
        link(page, "See the run").click()
        expect(page.get_by_role("dialog")).to_contain_text("No such file")
