"""Healthy sites are read although they share a limited address, resolver or link."""

import asyncio
from itertools import count

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.demo.dns import Records
from scrape_assets.demo.limits import RateLimit
from scrape_assets.demo.web import ANY, CannedReply
from scrape_assets.net import governor, resolver
from scrape_assets.net.pace_store import SqlitePace

pytestmark = pytest.mark.no_cover
HOME_ONLY = {"max_pages": 1}


def own_page(request):
    return f"<p>Write to info@{request.host}</p>"


def urls_of(web, route, sites):
    web.add(ANY, {ANY: route})
    return [web.url(f"shop{number}.example") for number in range(sites)]


def peak_of(http):
    with SqlitePace(http.pace_path) as pace:
        return asyncio.run(pace.peak("127.0.0.1"))


@pytest.mark.parametrize("status", [429, 503])
def test_an_address_with_a_limit_is_read_whole_and_remembered(crawl, web, http, status):
    limit = RateLimit(100)
    urls = urls_of(web, lambda r: own_page(r) if limit.allows() else CannedReply(status=status), 90)
    assert len(crawl(*urls, crawl=HOME_ONLY).addresses) == 90
    assert limit.refused > 0
    assert peak_of(http) <= 100


def test_a_later_run_starts_below_the_known_limit(crawl, web, http):
    with SqlitePace(http.pace_path) as pace:
        asyncio.run(pace.keep_peak("127.0.0.1", 50))
    limit = RateLimit(50)
    urls = urls_of(web, lambda r: own_page(r) if limit.allows() else CannedReply(status=429), 30)
    assert len(crawl(*urls, crawl=HOME_ONLY).addresses) == 30
    assert limit.refused == 0


def test_a_few_sites_that_refuse_do_not_slow_their_neighbours(crawl, web, http):
    urls = urls_of(web, own_page, 60)
    shut = [web.add(f"shut{n}.example", {"/": CannedReply(status=429)}) for n in range(2)]
    assert crawl(*urls, *shut, crawl=HOME_ONLY).statuses.count("blocked") == 2
    assert peak_of(http) is None
    assert web.paths("shut0.example").count("/") == 3


def test_a_resolver_that_drops_questions_loses_no_site(crawl, web, dns, monkeypatch):
    monkeypatch.setattr(resolver, "_SECONDS_PER_SERVER", 0.4)
    dns.limit = RateLimit(40)
    assert len(crawl(*urls_of(web, own_page, 120), crawl=HOME_ONLY).addresses) == 120
    assert dns.limit.refused > 0


@pytest.mark.parametrize(("delay", "status"), [(0.3, "ok"), (0, "http_error")])
def test_a_site_lost_to_congestion_is_tried_again_at_the_end(
    crawl, web, dns, monkeypatch, delay, status
):
    monkeypatch.setattr(governor, "_PERIOD_SECONDS", 0.1)
    monkeypatch.setattr(governor, "_LATEST_SECONDS", 0.25 if delay else 100)
    monkeypatch.setattr(governor, "_LATE_SECONDS", 0.25 if delay else 100)
    asked = count()
    dns.records["www.lost.example"] = Records()
    reset = CannedReply(fault="reset", delay=0.6)
    lost = web.add("lost.example", {"/": lambda r: reset if next(asked) < 3 else own_page(r)})
    urls = urls_of(web, lambda request: CannedReply(own_page(request), delay=delay), 10)
    crawled = crawl(lost, *urls, crawl=HOME_ONLY)
    assert crawled.home(lost)["status"] == status
    assert crawl(lost, options=RunOptions(offline=True)).statuses == [status]
