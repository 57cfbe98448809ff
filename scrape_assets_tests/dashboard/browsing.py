"""A browser that is watched for errors, and ways to find things in the dashboard."""

import re
from dataclasses import dataclass, field

from playwright.sync_api import expect

# As with the page's own limit, this only keeps a broken test from hanging.
expect.set_options(timeout=120_000)

PHONE = {"width": 360, "height": 740}


@dataclass
class Watch:
    origin: str = ""
    expected_failures: set[str] = field(default_factory=set)
    """HTTP statuses and network errors that the test provokes, which Chromium logs as errors."""
    errors: list[str] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)

    def follow(self, page):
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: self.errors.append(f"a script opened {dialog.message}"))
        page.on("websocket", lambda socket: self.urls.append(socket.url.replace("ws", "http", 1)))
        page.context.on("request", lambda request: self.urls.append(request.url))

    def faults(self):
        def is_expected(error):
            failure = re.match(r"Failed to load resource: .*?(\d{3}|ERR_\w+)", error)
            return failure and failure[1] in self.expected_failures

        strays = [url for url in self.urls if not url.startswith(f"{self.origin}/")]
        return [error for error in self.errors if not is_expected(error)] + strays


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def labelled(scope, label):
    return scope.get_by_label(label, exact=True)


def region(scope, name):
    return scope.get_by_role("region", name=name, exact=True)


def lead_names(page):
    return page.get_by_role("table", name="Leads").locator("tbody").get_by_role("button")


def choose_from_menu(page, campaign, item):
    labelled(page, f"More for {campaign}").click()
    button(page, item).click()


def expect_problem(control, text):
    expect(control).to_have_attribute("aria-invalid", "true")
    expect(control).to_have_accessible_description(re.compile(text))
