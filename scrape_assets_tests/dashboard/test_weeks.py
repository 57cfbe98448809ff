"""The second week, on leads that real runs have built."""

import csv

from playwright.sync_api import expect

from scrape_assets_tests.dashboard.browsing import button, labelled, lead_names, link, region
from scrape_assets_tests.loopback_web import authority, dns, http, quick_retries, web  # noqa: F401
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR, user  # noqa: F401

NOOK = {"name": "Nook Café", "city": "Eastmere", "phone": OKAPI["phone"]}


def downloaded_names(page):
    with page.expect_download() as download:
        link(page, "Download").first.click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        return [row["name"] for row in csv.DictReader(file)]


def test_what_is_new_is_shown_exported_and_undone(user, visit, page):  # noqa: F811
    user.run(OKAPI, ZEPHYR | {"email": ""})
    user.run(OKAPI, ZEPHYR, NOOK, {"name": "Tansy", "city": "Eastmere", "closed": "yes"})
    visit("/campaigns/co")
    changes = region(page, "What the last run changed").get_by_role("link")
    expect(changes).to_have_text(["2 new", "1 gained an email"])
    changes.first.click()
    labelled(page, "Town").select_option("Eastmere")
    expect(lead_names(page)).to_have_text(["Nook Café", "Tansy"])

    button(page, "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 of 2 leads")
    labelled(page, "Format").select_option("CSV")
    button(page, "Create export").click()
    exports = labelled(page, "Exports")
    expect(exports).to_contain_text("Town: Eastmere")
    expect(exports).to_contain_text("Not downloaded")
    assert downloaded_names(page) == ["Nook Café"]
    expect(exports).to_contain_text("Delivered")

    button(page, "Undo").click()
    expect(link(page, "Download")).to_have_count(0)
    button(page, "Write again").click()
    assert downloaded_names(page) == ["Nook Café"]


def test_a_lead_is_corrected_split_and_suppressed_and_each_is_taken_back(user, visit, page, watch):  # noqa: F811
    watch.expected_failures = {"422"}
    user.run(
        OKAPI | {"email": "hello@okapi.example; jo@okapi.example"},
        OKAPI | {"name": "Okapi Books Ltd"},
        NOOK,
    )
    visit("/campaigns/co/leads")
    button(page, "Okapi Books").or_(button(page, "Okapi Books Ltd")).click()
    drawer = page.get_by_role("dialog").first
    button(drawer, "Use jo@okapi.example").click()
    expect(region(drawer, "Emails")).to_contain_text("Your correction")
    button(drawer, "Correct…").click()
    labelled(drawer, "Phone").fill("12")
    button(drawer, "Save").click()
    expect(labelled(drawer, "Phone")).to_have_attribute("aria-invalid", "true")
    labelled(drawer, "Phone").fill(OKAPI["phone"])
    labelled(drawer, "Name").fill("The Okapi")
    button(drawer, "Save").click()
    expect(region(drawer, "Your corrections").locator("b")).to_have_text(["Email", "Name"])
    button(drawer, "Undo the correction of email").click()
    expect(region(drawer, "Your corrections").locator("b")).to_have_text(["Name"])

    button(drawer, "Split").click()
    expect(lead_names(page)).to_have_count(3)
    visit("/campaigns/co/duplicates")
    button(region(page, "Your decisions"), "Undo").click()
    expect(region(page, "Your decisions")).to_have_count(0)

    visit("/campaigns/co/leads")
    expect(lead_names(page)).to_have_text(["The Okapi", "Nook Café"])
    button(page, "The Okapi").click()
    button(page, "Suppress…").click()
    expect(page.get_by_role("dialog").last).to_contain_text("1 other lead:Nook Café")
    button(page, "Suppress").click()
    expect(drawer).to_contain_text("Suppressed")
    assert user.exportable() == []

    visit("/suppressed")
    labelled(page, "Search suppressed contacts").fill("202 555")
    expect(labelled(page, "Pages")).to_have_text("1 contact")
    button(page, f"Take back {OKAPI['phone']}").click()
    expect(page.get_by_text("No contact matches")).to_be_visible()
    assert user.exportable() == ["Nook Café"]
    button(page, "Add contacts").click()
    labelled(page, "Emails, domains and phones").fill("gmail.com")
    button(page, "Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("shared by many businesses")


def test_a_newer_upload_keeps_the_mapping(user, visit, page, watch):  # noqa: F811
    # The older file is no upload, and so has no preview.
    watch.expected_failures = {"422"}
    user.run({"Wer": "Okapi Books", "phone": OKAPI["phone"]}, reading={"columns": {"name": "Wer"}})
    newer = user.write({"Wer": "Zephyr Shoes", "phone": ZEPHYR["phone"]}, name="newer.csv")
    visit("/campaigns/co/settings")
    labelled(page, "Listings file").set_input_files(newer)
    expect(labelled(page, "Name")).to_have_value("Wer")
    button(page, "Save changes").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    (source,) = user.store.campaigns.load("co").sources
    assert (source.file.name, source.columns) == ("newer.csv", {"name": "Wer"})
