import re

import pytest
from playwright.sync_api import expect

from scrape_assets_tests.dashboard.browsing import button, labelled, link
from scrape_assets_tests.pipeline.listings.files.test_outline import workbook


def choose_file(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    labelled(page, "Listings file").set_input_files(file)


def column(page, field):
    return page.get_by_role("combobox", name=field, exact=True)


def test_a_file_that_cannot_be_read_yet_gets_its_controls(visit, page, watch, service):
    watch.expected_failures = {"422"}
    visit("/new")
    alert, preview = page.get_by_role("alert"), page.get_by_role("table", name="Preview")

    choose_file(page, "unknown.csv", b"Who,Ring\nTansy,+1 202 555 0101\n,soon\nOak,1,2\n")
    expect(alert).to_have_text(re.compile(r"^unknown\.csv: no column .* under Columns$"))
    button(page, "Save for later").click()
    expect(page.locator(":focus")).to_contain_text("under Columns")
    column(page, "Name").select_option("Who")
    expect(preview).to_contain_text("Tansy")
    column(page, "Phone").select_option("Ring")
    expect(preview).to_contain_text("+12025550101")
    expect(page.get_by_text("2 of the first 3 rows will be rejected")).to_be_visible()
    expect(page.get_by_role("table", name="Rejected rows").locator("tbody tr")).to_have_text(
        [re.compile("^Line 3No name.*soon"), re.compile("^Line 4Has 3 cells.*Oak")]
    )
    expect(alert).to_have_count(0)

    choose_file(page, "twice.csv", b"Name,Name,Town\nJo Lee,Wren Books,Eastmere\n")
    expect(alert).to_contain_text("Choose one as Name under Columns")
    expect(column(page, "City")).to_have_value("Town")
    column(page, "Name").select_option("Name (2)")
    expect(preview).to_contain_text("Wren Books")

    choose_file(page, "bare.csv", b"Ash Forge,Eastmere\nElm Dairy,Westmere\n")
    expect(alert).to_contain_text("bare.csv")
    labelled(page, "The first row is a business, not headings").check()
    column(page, "Name").select_option("Column 1: Ash Forge")
    expect(preview).to_contain_text(re.compile("Ash Forge.*Elm Dairy"))

    sheets = {"North": [["Name", "City"], ["Fir", "A"]], "South": [["Name", "City"], ["Yew", "B"]]}
    choose_file(page, "book.xlsx", workbook(sheets))
    expect(alert).to_contain_text("Choose one under Sheet")
    labelled(page, "Sheet").select_option("South")
    expect(preview).to_contain_text("Yew")
    button(page, "Save for later").click()
    expect(page.get_by_role("heading", name="book")).to_be_visible()
    assert service.campaigns.load("book").sources[0].sheet == "South"


@pytest.mark.usefixtures("slow_start")
def test_saving_and_starting_use_the_file_on_screen(add_campaign, visit, page, watch, service):
    watch.expected_failures = {"422"}
    add_campaign("shops")
    visit("/campaigns/shops/settings")
    asked = page.get_by_role("dialog", name="Unsaved changes")
    held = []
    page.route("**/api/uploads", lambda route: held.append(route))

    with page.expect_request("**/api/uploads"):
        choose_file(page, "newer.csv", b"Name\nWren Books\n")
    expect(button(page, "Save changes")).to_be_disabled()
    labelled(page, "Pages a site").press("Enter")
    button(page, "Start").click()
    expect(asked).to_contain_text("still uploading")
    expect(button(asked, "Save and start")).to_have_count(0)
    held[0].continue_()
    expect(button(asked, "Save and start")).to_be_visible()
    assert not any(url.endswith("/start") for url in watch.urls)
    expect(page.get_by_text("Saved. It holds")).to_have_count(0)

    button(asked, "Save and start").click()
    expect(page.get_by_role("status", name="Status")).to_have_text("Starting")
    assert service.campaigns.load("shops").sources[0].file.name == "newer.csv"
    link(page, "Runs").click()
    expect(page).to_have_url(re.compile("/runs$"))


def test_changes_are_not_left_behind_without_a_word(add_campaign, visit, page, watch, service):
    watch.expected_failures = {"422"}
    add_campaign("shops")
    visit("/campaigns/shops/runs")
    pages, asked = labelled(page, "Pages a site"), page.get_by_role("dialog")

    def is_closing_questioned():
        return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    link(page, "Settings").click()
    pages.fill("0")
    assert is_closing_questioned()
    link(page, "Alerts").click()
    button(asked, "Save and leave").click()
    expect(pages).to_have_accessible_description("Must be at least 1")
    expect(pages).to_be_focused()

    page.evaluate("history.back()")
    button(asked, "Keep editing").click()
    expect(page).to_have_url(re.compile("/settings$"))
    expect(pages).to_have_value("0")
    page.evaluate("history.back()")
    button(asked, "Discard and leave").click()
    expect(page).to_have_url(re.compile("/runs$"))
    assert not is_closing_questioned()

    link(page, "Settings").click()
    pages.fill("3")
    button(page, "Discard").click()
    expect(pages).to_have_value("10")
    pages.fill("4")
    link(page, "Campaigns").click()
    button(asked, "Save and leave").click()
    link(page, "New campaign").click()
    assert service.campaigns.load("shops").crawl.max_pages == 4

    page.get_by_role("radio", name="Search").check()
    labelled(page, "Find").fill("florist")
    link(page, "Alerts").click()
    button(asked, "Discard and leave").click()
    expect(page).to_have_url(re.compile("/alerts$"))
