import pytest
from playwright.sync_api import expect

from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets_tests.api.conftest import add_campaign, served, service, shops, slow_start
from scrape_assets_tests.dashboard.browsing import Watch

__all__ = ["add_campaign", "served", "service", "shops", "slow_start"]


@pytest.fixture
def watch():
    return Watch()


@pytest.fixture
def page(page, watch):
    page.emulate_media(reduced_motion="reduce")
    watch.follow(page)
    return page


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A console error or a request to another origin fails the test that caused it."""
    result = yield
    assert item.funcargs["watch"].faults() == []
    return result


@pytest.fixture
def visit(served, page, watch):
    """Opens a path of the dashboard, logged in, and waits until it has loaded."""
    watch.origin = served.url
    page.request.get(served.login_link, max_redirects=0)

    def open_path(path):
        page.goto(served.url + path)
        expect(page.get_by_role("heading").first).to_be_visible()
        expect(page.get_by_label("Loading", exact=True)).to_have_count(0)

    return open_path


@pytest.fixture
def publish(service):
    """Adds rows, given by table name, to a campaign's published tables."""

    def add(slug, **rows):
        with service.warehouse.transaction() as session:
            for table in ALL_TABLES:
                session.append(table, slug, table.frame(rows.pop(table.name, ())))
        assert not rows
        service.warehouse.publish()

    return add
