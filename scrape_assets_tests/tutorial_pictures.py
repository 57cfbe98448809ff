"""Retakes docs/images: `python -m scrape_assets_tests.tutorial_pictures`. Needs `chromium`."""

import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from scrape_assets_tests.dashboard.browsing import button, labelled, link, region
from scrape_assets_tests.table_reference import ROOT
from scrape_assets_tests.tutorial_steps import Terminal, login_link, weeks
from scrape_assets_tests.tutorial_world import LISTED_TWICE, tutorial_world

IMAGES = ROOT / "docs/images"
WIDTH = 1280


@contextmanager
def browser_page():
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        # Text without coloured fringes also makes smaller files.
        arguments = [only_loopback, "--disable-lcd-text"]
        browser = playwright.chromium.launch(executable_path=chromium, args=arguments)
        yield browser.new_page(locale="en-US", color_scheme="light", reduced_motion="reduce")
        browser.close()


def open_campaign(page, login, slug):
    page.goto(login)
    link(page, slug).click()
    expect(region(page, "Funnel")).to_be_visible()


def take(page, name, height):
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    expect(labelled(page, "Loading")).to_have_count(0)
    assert tempfile.gettempdir() not in page.inner_text("body"), f"{name} would show a path"
    page.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


def take_tutorial(page, world, folder):
    first_week, second_week = weeks()
    with Terminal(folder, world.environment) as terminal:
        for step in first_week:
            output = terminal.run(step.command)
            if step.is_ui:
                login = login_link(output)
                open_campaign(page, login, "dentists")
                link(page, "Leads").click()
                button(page, LISTED_TWICE.name).click()
                expect(region(page, "Emails")).to_be_visible()
                take(page, "tutorial-evidence", 1010)
        world.begin_second_week()
        for step in second_week:
            terminal.run(step.command)
            if step.command.startswith("scrape-assets changes"):
                open_campaign(page, login, "dentists")
                take(page, "tutorial-changes", 718)


def take_demo(page, folder):
    with Terminal(folder, {"SCRAPE_ASSETS_HOME": str(folder / "for-demo")}) as terminal:
        open_campaign(page, login_link(terminal.run("scrape-assets demo --ui")), "demo")
        take(page, "dashboard", 816)


def main():
    # The world comes first: its servers cannot start while Playwright's event loop runs.
    with (
        tempfile.TemporaryDirectory() as folder,
        tutorial_world(Path(folder)) as world,
        browser_page() as page,
    ):
        take_tutorial(page, world, Path(folder))
        take_demo(page, Path(folder))


if __name__ == "__main__":
    main()
