import re

from playwright.sync_api import expect

from scrape_assets.core.campaign.options import AlertKind
from scrape_assets.core.choices import Level
from scrape_assets.operations.alerts.rules import AlertFinding
from scrape_assets.service.system import DaemonState, Dagster
from scrape_assets_tests.dashboard.browsing import button, labelled, link


def test_alerts_suppressions_health_log_audit_and_settings(
    add_campaign, visit, page, watch, served, service
):
    watch.expected_failures = {"422"}
    add_campaign("shops")
    service.log.write("run_started", "All is well", "shops")
    service.log.write("run_failed", "The disk is full", "shops", level=Level.ERROR)
    visit("/alerts")
    table = page.get_by_role("table")

    service.alerts.note("shops", "first", AlertFinding(AlertKind.BLOCK_RATE, "", "9 of 10 blocked"))
    expect(table).to_contain_text("9 of 10 blocked")
    button(page, "Dismiss").click()
    expect(page.get_by_text("No open alerts")).to_be_visible()
    labelled(page, "State").select_option("Open and closed")
    expect(table).to_contain_text("Dismissed")

    link(page, "Suppressed").click()
    button(page, "Add contacts").click()
    contacts = labelled(page, "Emails, domains and phones")
    contacts.fill("no contact")
    button(page, "Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("no contact")
    contacts.fill("ann@wren.example\n\noak.example\n")
    button(page, "Continue").click()
    button(page, "Suppress").click()
    expect(labelled(page, "Pages")).to_have_text("2 contacts")

    link(page, "System").click()
    expect(page.get_by_text("Schedules are not running.")).to_be_visible()
    expect(labelled(page, "Disk free")).to_contain_text(re.compile(r"\d [GM]B"))
    served.context.dagster = Dagster(daemon=DaemonState.RUNNING, url="http://127.0.0.1:9")
    page.reload()
    expect(labelled(page, "Daemon")).to_contain_text("Running")
    expect(link(page, "Dagster")).to_have_attribute("href", "http://127.0.0.1:9/")

    link(page, "Log").click()
    expect(table).to_contain_text("All is well")
    labelled(page, "Search the log").fill("disk")
    expect(table.locator("tbody tr")).to_have_text([re.compile("The disk is full")])
    link(page, "Audit").click()
    expect(table).to_contain_text("added: 2")
    link(page, "Settings").click()
    expect(table).to_contain_text("SCRAPE_ASSETS_TOKEN")
    assert service.token not in page.content()


def test_a_failed_request_says_so_and_can_be_tried_again(add_campaign, visit, page, watch):
    watch.expected_failures = {"ERR_FAILED"}
    add_campaign("shops")
    # The first progress message reloads the list too, so it must fail right up to the click.
    page.add_init_script("addEventListener('click', () => { window.clicked = true }, true)")
    page.route(
        "**/api/campaigns",
        lambda route: route.continue_() if page.evaluate("window.clicked") else route.abort(),
    )
    visit("/")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    button(page, "Try again").click()
    expect(link(page, "shops")).to_be_visible()
