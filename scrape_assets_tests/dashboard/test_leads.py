import csv
from datetime import UTC, datetime

from playwright.sync_api import expect

from scrape_assets.service.privacy import list_suppressions
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets_tests.api.conftest import lead_row
from scrape_assets_tests.dashboard.browsing import button, labelled, lead_names, link, region

TANSY, WREN, OAK = "Tansy Tea", "paperwren 100% Books", "Ärger & <b>Oak</b>"


def test_search_filters_sort_and_page_survive_a_reload(shops, publish, visit, page):
    now = datetime.now(UTC)
    stalls = [
        {"lead_id": f"s{n}", "listing_ids": [], "organisation_id": "s", "name": f"Stall {n:02}"}
        | {
            "site_status": "no_website",
            "score": 5,
            "tier": "D",
            "first_seen": now,
            "last_seen": now,
        }
        for n in range(52)
    ]
    publish("shops", deduplicated_leads=stalls)
    visit("/campaigns/shops/leads?page=999&tier=Z&sort=nonsense")
    expect(labelled(page, "Pages")).to_contain_text("51–56 of 56 leads")

    labelled(page, "Search leads").fill("stall")
    expect(labelled(page, "Pages")).to_contain_text("1–50 of 52 leads")
    button(page, "Business").click()
    button(page, "Business").click()
    button(page, "Next page").click()
    expect(lead_names(page)).to_have_text(["Stall 01", "Stall 00"])
    page.reload()
    expect(lead_names(page)).to_have_text(["Stall 01", "Stall 00"])
    expect(labelled(page, "Search leads")).to_have_value("stall")

    labelled(page, "Email").select_option("With an email")
    button(page, "Clear the filters").click()
    expect(labelled(page, "Search leads")).to_have_value("")
    labelled(page, "Phone").select_option("With a phone")
    labelled(page, "Sort by").select_option("Best score first")
    expect(lead_names(page)).to_have_text([TANSY, OAK])


def test_a_lead_is_inspected_and_suppressed_by_keyboard_alone(shops, visit, page, service):
    visit("/campaigns/shops/leads")
    evidence, press = page.get_by_role("dialog", name=TANSY), page.keyboard.press

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(40):
            press("Tab")
            if control.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("the Tab key does not reach it")

    tab_to(button(page, TANSY))
    press("Enter")
    expect(region(evidence, "Emails").locator("mark").first).to_have_text("hello@tansy.example")
    assert page.url.endswith("?lead=tansy")
    # On a busy machine the close event comes after the next key, so nothing may wait for it.
    page.evaluate("addEventListener('close', event => event.stopPropagation(), true)")
    press("Escape")
    expect(evidence).to_have_count(0)
    expect(button(page, TANSY)).to_be_focused()
    assert page.evaluate("location.search") == ""

    page.go_back()
    tab_to(button(page, "Suppress…"))
    press("Enter")
    press("Escape")
    expect(button(evidence, "Suppress…")).to_be_focused()
    press("Enter")
    tab_to(labelled(page, "+12025550101"))
    press("Space")
    tab_to(button(page, "Suppress"))
    # Unlike a click, a key does not wait for the button to be ready.
    expect(button(page, "Suppress")).to_be_enabled()
    press("Enter")
    expect(evidence).to_contain_text("Suppressed")
    expect(page.locator("body")).not_to_contain_text("hello@tansy.example")
    assert list_suppressions(service.warehouse)["value"].to_list() == ["hello@tansy.example"]


def test_suppressing_waits_until_the_other_leads_it_reaches_are_shown(
    shops, publish, visit, page, watch, service
):
    phone = parse_contact("+12025550101")
    publish(
        "shops",
        deduplicated_leads=[lead_row("fern", "Fern Flowers", 40, phone=phone.value)],
        lead_listings=[
            {"lead_id": "fern", "listing_id": "fern-1", "lead_since": datetime.now(UTC)}
        ],
        listing_markers=[{"listing_id": "fern-1", "kind": phone.kind, "marker": phone.markers[0]}],
    )
    visit("/campaigns/shops/leads?lead=tansy")
    asked = page.get_by_role("dialog", name="Suppress this lead?")
    held = []
    page.route(
        "**/api/suppressions/preview",
        lambda route: route.continue_() if held else held.append(route),
    )

    with page.expect_request("**/api/suppressions/preview"):
        button(page, "Suppress…").click()
    button(asked, "Suppress").press("Enter")
    labelled(asked, "+12025550101").press("Enter")
    expect(button(asked, "Suppress")).to_be_disabled()
    assert not any(url.endswith("/api/suppressions") for url in watch.urls)

    held[0].continue_()
    expect(asked).to_contain_text("This also keeps out 1 other lead:")
    expect(asked.get_by_role("listitem")).to_contain_text(["Fern Flowers"])
    button(asked, "Suppress").press("Enter")
    expect(asked).to_have_count(0)
    suppressed = list_suppressions(service.warehouse)["value"]
    assert sorted(suppressed) == ["+12025550101", "hello@tansy.example"]


def test_a_doubtful_pair_is_decided_and_an_export_follows_its_choices(shops, visit, page, service):
    visit("/campaigns/shops/duplicates")
    expect(region(page, "One business, or two?").locator("b")).to_have_text([TANSY, WREN])
    link(page, TANSY).click()
    expect(page.get_by_role("dialog", name=TANSY)).to_be_visible()
    button(page, "Close").click()
    button(page, "Keep apart").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    with service.warehouse.transaction() as session:
        assert session.query("SELECT DISTINCT decision FROM lead_decisions").rows() == [("split",)]

    visit("/campaigns/shops/leads?email=yes")
    button(page, "Export").click()
    labelled(page, "Format").select_option("CSV")
    labelled(page, "Columns").select_option("HubSpot")
    labelled(page, "Lowest score").fill("85")
    expect(labelled(page.get_by_role("dialog"), "Email")).to_have_value("true")
    button(page, "Create export").click()
    with page.expect_download() as download:
        link(page, "Download").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["Email"] for row in csv.DictReader(file)] == ["hello@tansy.example"]
    expect(labelled(page, "Exports")).to_contain_text("Left out: 3 not matching the filters")
    expect(labelled(page, "Exports")).to_contain_text("OpenStreetMap")
