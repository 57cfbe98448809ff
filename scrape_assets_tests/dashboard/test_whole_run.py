"""An analyst's day: `scrape-assets ui`, the real job and the demo's web, through a browser."""

import re

import openpyxl
from playwright.sync_api import expect

from scrape_assets_tests.background_runs import may_answer
from scrape_assets_tests.dashboard.browsing import button, labelled, lead_names, link, region

__all__ = ["may_answer"]


def test_a_file_is_uploaded_run_paused_resumed_inspected_and_downloaded(
    may_answer, demo_world, service, spawn, page, watch, tmp_path
):
    ui = spawn("ui", "--no-dagster", "--port", 0)
    login_link = ui.stdout.readline().removeprefix("Dashboard: ").strip()
    watch.origin = login_link.partition("/api/")[0]
    page.goto(login_link)
    expect(page.get_by_text("No campaigns yet")).to_be_visible()

    link(page, "New campaign").click()
    labelled(page, "Listings file").set_input_files(tmp_path / "shops.csv")
    expect(labelled(page, "Postcode")).to_have_value("ZIP")
    expect(page.get_by_role("table", name="Preview")).to_contain_text("+12025550100")
    button(page, "Create and start").click()

    status, run = labelled(page, "Status"), region(page, "Current run")
    expect(run).to_contain_text(re.compile(r"Crawling sites\s*Done\s*[45]\d of 51"))
    expect(status).to_have_text("Running")
    button(page, "Pause").click()
    expect(status).to_have_text("Paused")
    page.reload()
    expect(run).to_contain_text("Resume to go on from here")

    asked_before = len(demo_world.web.log)
    may_answer.set()
    button(page, "Resume").click()
    expect(status).to_have_text("Finished")
    assert len(demo_world.web.log) < 1.5 * asked_before, "finished sites were fetched again"
    expect(region(page, "Funnel")).to_contain_text(f"Listings{len(demo_world.listings)}")
    expect(region(page, "Errors by kind")).to_contain_text("Closed by robots.txt")

    link(region(page, "Why leads have no email"), "Only a contact form").click()
    outcomes = demo_world.expected.items()
    form_only = [name for name, outcome in outcomes if outcome.no_email_reason == "form_only"]
    expect(lead_names(page)).to_have_text(form_only)
    button(page, "Clear").click()
    labelled(page, "Search leads").fill("slow lane")
    expect(lead_names(page)).to_have_text(["Slow Lane Books"])
    labelled(page, "Search leads").fill("etourneau")
    expect(lead_names(page)).to_have_count(1)
    expect(lead_names(page)).to_contain_text("tourneau")
    lead_names(page).click()
    evidence = page.get_by_role("dialog")
    emails = region(evidence, "Emails")
    expect(emails.locator("mark")).to_have_text("bonjour@etourneau.example")
    expect(emails).to_contain_text("Domain accepts mail")
    source = demo_world.web.url("etourneau.example", "/contact")
    expect(emails.get_by_role("link")).to_have_attribute("href", source)
    expect(region(evidence, "Merged listings")).to_contain_text("Why 1 and 2 are one")
    expect(region(evidence, "Pages")).to_contain_text("listing's phoneThe business's own site")
    expect(region(evidence, "Score")).to_contain_text("Phone20")
    button(evidence, "Close").click()

    button(page, "Export").click()
    button(page, "Create export").click()
    with page.expect_download() as download:
        link(page, "Download").click()
    workbook = tmp_path / download.value.suggested_filename
    download.value.save_as(workbook)
    header, *rows = openpyxl.load_workbook(workbook).worksheets[0].values
    assert [row[header.index("email")] for row in rows] == ["bonjour@etourneau.example"]
    expect(labelled(page, "Exports")).to_contain_text("Excel · 1 row")

    link(page, "Leads").click()
    labelled(page, "Platform").select_option("wordpress")
    labelled(page, "Booking").select_option("Without online booking")
    labelled(page, "Contact").select_option("With a named contact")
    expect(lead_names(page)).to_have_text(["Bäckerei Morgentau"])
    lead_names(page).click()
    expect(region(evidence, "People")).to_contain_text("Greta MorgentauGeschäftsführerin")
    expect(region(evidence, "About the business")).to_contain_text("Bäckerei Morgentau GmbH")
    button(evidence, "Close").click()

    button(page, "Export").click()
    page.get_by_label("My own sheet back").check()
    button(page, "Create export").click()
    expect(link(page, "Download")).to_have_count(2)
    with page.expect_download() as download:
        link(page, "Download").first.click()
    download.value.save_as(workbook)
    header, *rows = openpyxl.load_workbook(workbook).worksheets[0].values
    assert header[:2] == ("Name", "Category")
    assert [row[0] for row in rows] == [listing["Name"] for listing in demo_world.listings]
    assert rows[0][header.index("Email")] == "clerks@alderwicklaw.example"
