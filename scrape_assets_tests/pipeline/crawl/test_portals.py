"""Something that answers in the sites' place aborts the run; sites that are alike do not."""

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import AbortError
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets_tests.pipeline.crawl.conftest import shop

OFFLINE, REFRESH = RunOptions(offline=True), RunOptions(refresh=True)
LOGIN = "<title>Hotel Wi-Fi</title><p>Ask desk@hotel.example for a code. Session {}</p>"
PORTALS = {
    "302": lambda portal, request: redirect(f"{portal}?next={request.host}", 302),
    "301-to-a-path": lambda portal, request: redirect(f"{portal}login/{request.host}"),
    "refresh": lambda portal, request: f"<meta http-equiv='refresh' content='0;url={portal}'>",
    "private-address": lambda portal, request: redirect("http://127.0.0.2/login", 302),
    "name-of-its-own": lambda portal, request: redirect("http://gone.example/login", 302),
    "in-place": lambda portal, request: LOGIN.format(0),
}


class Network:
    """Shops whose requests go to `portal` while there is one."""

    def __init__(self, web):
        self.web, self.portal, self.let_through = web, None, set()
        self.login = web.add("portal.example", {"*": lambda request: LOGIN.format(request.at)})

    def shops(self, count):
        return [self.web.add(f"shop{n}.example", {"*": self._answer}) for n in range(count)]

    def _answer(self, request):
        if self.portal and request.host not in self.let_through:
            return self.portal(self.login, request)
        return shop(request.host).get(request.path, CannedReply(status=404))


@pytest.fixture
def network(web):
    return Network(web)


@pytest.mark.parametrize("portal", PORTALS.values(), ids=PORTALS)
def test_portal_on_the_first_run(crawl, network, portal):
    urls, network.portal = network.shops(5), portal
    with pytest.raises(AbortError, match="captive portal"):
        crawl(*urls)
    assert set(crawl(*urls, options=OFFLINE).statuses) == {"not_crawled"}
    network.portal = None
    assert crawl(*urls).addresses == [f"info@shop{n}.example" for n in range(5)]


@pytest.mark.parametrize(
    "portal",
    [
        PORTALS["302"],
        PORTALS["in-place"],
        lambda portal, request: "<title>Welcome to nginx!</title>",
        lambda portal, request: CannedReply(status=410),
    ],
    ids=["302", "in-place", "default-page", "gone"],
)
def test_portal_in_the_second_week_changes_nothing(crawl, network, portal):
    urls = network.shops(3)
    before = crawl(*urls)
    network.portal = portal
    with pytest.raises(AbortError, match="captive portal"):
        crawl(*urls, options=REFRESH)
    after = crawl(*urls, options=OFFLINE)
    assert after.pages.equals(before.pages)
    assert after.emails.equals(before.emails)


def test_portal_that_lets_some_sites_through(crawl, network):
    urls, network.portal = network.shops(30), PORTALS["302"]
    network.let_through = {f"shop{n}.example" for n in range(8)}
    with pytest.raises(AbortError, match=r"most sites lead to portal\.example"):
        crawl(*urls, crawl={"max_pages": 1})
    assert "desk@hotel.example" not in crawl(*urls, options=OFFLINE).addresses


def test_portal_before_the_new_rows_of_a_fresh_list(crawl, network):
    urls = network.shops(12)
    crawl(*urls[:7])
    network.portal = PORTALS["302"]
    with pytest.raises(AbortError, match="captive portal"):
        crawl(*urls)


def test_a_list_too_short_to_judge_is_asked_again(crawl, network):
    urls, network.portal = network.shops(2), PORTALS["in-place"]
    crawl(*urls)
    network.portal = None
    assert crawl(*urls).addresses == ["info@shop0.example", "info@shop1.example"]


def test_every_certificate_failing_alike_aborts(crawl, web):
    with pytest.raises(AbortError, match="bad certificate"):
        crawl(*(web.url(f"shop{n}.example", secure=True) for n in range(5)))


def dealers(web, count, page):
    chain = web.add("chain.example", {"*": page})
    return [web.add(f"dealer{n}.example", {"/": redirect(f"{chain}{n}")}) for n in range(count)]


def test_a_chains_domains_may_lead_to_their_own_pages_on_one_host(crawl, web):
    urls = dealers(web, 8, lambda request: f"<title>Branch {request.path}</title>")
    assert crawl(*urls, crawl={"max_pages": 1}).statuses == ["ok"] * 8


def test_a_chains_domains_may_lead_to_one_page_while_other_sites_show_theirs(crawl, web, network):
    others, urls = network.shops(1), dealers(web, 8, "<title>Chain</title>")
    crawl(*others, crawl={"max_pages": 1})
    for options in (None, REFRESH):
        assert crawl(*others, *urls, crawl={"max_pages": 1}, options=options).statuses == ["ok"] * 9
