"""The server's own log proves how the crawler behaves."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
import tenacity

from scrape_assets.core.settings import Settings
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets.net import exchange
from scrape_assets_tests.loopback_web import gaps
from scrape_assets_tests.pipeline.crawl.conftest import HOME_PAGE, shop

HOST = "bakery.example"
REAL_BACKOFF = exchange._BACKOFF


@pytest.mark.parametrize(
    ("robots", "asked"),
    [
        pytest.param("User-agent: *\nDisallow: /", [], id="all"),
        pytest.param("\ufeffUser-agent: *\nDisallow: /", [], id="byte-order-mark"),
        pytest.param("User-agent: *\nDisallow: /*act$", ["/"], id="wildcard"),
        pytest.param(
            "User-agent: Scrape-Assets\nDisallow: /\nUser-agent: *\nAllow: /", [], id="by-name"
        ),
        pytest.param("User-agent: other\nDisallow: /", ["/", "/contact"], id="another-crawler"),
        pytest.param("User-agent: *\nDisallow: /c\nAllow: /cont", ["/", "/contact"], id="longest"),
        pytest.param(CannedReply(status=403), ["/", "/contact"], id="withheld"),
        pytest.param(CannedReply(status=501), [], id="server-error"),
        pytest.param(CannedReply(fault="reset"), [], id="unreachable"),
        pytest.param(redirect("/robots.txt"), ["/", "/contact"], id="redirect-loop"),
        pytest.param(
            "# pad\n" * 80_000 + "User-agent: *\nDisallow: /\n" + "# pad\n" * 80_000, [], id="long"
        ),
    ],
)
def test_robots_rules_are_obeyed(crawl, web, robots, asked):
    crawl(web.add(HOST, shop(HOST, **{"/robots.txt": robots})), crawl={"max_pages": 2})
    assert [p for p in web.paths(HOST) if p not in ("/robots.txt", "/sitemap.xml")] == asked


@pytest.mark.parametrize(
    ("agent", "status"),
    [("Scrape-Assets/1.0", "robots_denied"), ("scrape*", "robots_denied"), ("scrape", "ok")],
)
def test_a_robots_group_is_ours_by_its_whole_token(crawl, web, agent, status):
    url = web.add(HOST, shop(HOST, **{"/robots.txt": f"User-agent: {agent}\nDisallow: /"}))
    assert crawl(url).statuses == [status]


def test_robots_rules_hold_on_every_hop_and_across_hosts(crawl, web):
    web.add("rules.example", {"/shared.txt": "User-agent: *\nDisallow: /private"})
    web.add("new.example", {"/robots.txt": redirect(web.url("rules.example", "/shared.txt"))})
    url = web.add(HOST, {"/": redirect(web.url("new.example", "/private"))})
    assert crawl(url).statuses == ["robots_denied"]
    assert web.paths("new.example") == ["/robots.txt"]


def test_crawl_delay_is_kept(crawl, web):
    url = web.add(HOST, shop(HOST, **{"/robots.txt": "User-agent: *\nCrawl-delay: 0.3"}))
    assert crawl(url).addresses == [f"info@{HOST}"]
    assert min(gaps(web.log)) >= 0.3


def test_crawl_delay_past_the_deadline_is_a_refusal(crawl, web):
    url = web.add(HOST, shop(HOST, **{"/robots.txt": "User-agent: *\nCrawl-delay: 3600"}))
    home = crawl(url).home(url)
    assert (home["status"], web.paths(HOST)) == ("robots_denied", ["/robots.txt"])
    assert "Crawl-delay of 3600 s" in home["reason"]


@pytest.mark.parametrize(
    "form", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)], ids=["seconds", "date"]
)
def test_retry_after_is_kept(crawl, web, form):
    later = lambda request: CannedReply(status=503, headers={"Retry-After": form()})  # noqa: E731
    assert crawl(web.add(HOST, shop(HOST, **{"/": [later, HOME_PAGE]}))).statuses == ["ok"]
    assert gaps(web.log)[1] >= 0.99


def test_long_retry_after_holds_for_the_next_run(crawl, web):
    url = web.add(HOST, {"*": CannedReply(status=429, headers={"Retry-After": "3600"})})
    assert crawl(url).statuses == crawl(url).statuses == ["blocked"]
    assert len(web.log) == 1


def test_backoff_starts_at_a_second_and_doubles_with_jitter():
    state = tenacity.RetryCallState(tenacity.Retrying(), None, (), {})
    for state.attempt_number, least in ((1, 1), (2, 2)):
        waits = {REAL_BACKOFF(state) for _ in range(20)}
        assert len(waits) > 1
        assert least <= min(waits) <= max(waits) <= least + 0.5


def test_default_pace_holds_across_concurrent_runs_and_processes(crawl, web):
    web.add(HOST, shop(HOST, **{"/a": "A", "/b": "B"}))
    others = [web.add(f"shop{n}.example", {"/": "Shop"}) for n in range(4)]

    def run(name):
        urls = (web.url(HOST, f"/{name}"), *others)
        fields = {"name": name, "settings": Settings(workers=2), "crawl": {"max_pages": 1}}
        return crawl(*urls, net={"requests_per_second": 2}, **fields)

    crawl()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, "ab"))
    assert [(each.report["workers"], set(each.statuses)) for each in runs] == [(2, {"ok"})] * 2
    assert {"/a", "/b"} <= set(web.paths(HOST))
    for host in {request.host for request in web.log}:
        assert min(gaps(web.requests(host))) >= 0.5


def test_pace_that_a_429_taught_is_remembered(crawl, web):
    url = web.add(
        HOST, shop(HOST, **{"/": [CannedReply(status=429), CannedReply(status=429), HOME_PAGE]})
    )
    crawl(url, net={"requests_per_second": 20})
    web.log.clear()
    crawl(url, net={"requests_per_second": 20}, crawl={"fresh_days": 0})
    assert min(gaps(web.log)) >= 0.12


def test_address_cap_holds_and_its_queue_is_not_the_sites_time(crawl, web):
    urls = [
        web.add(f"a{n}.example", {"*": CannedReply(f"Shop {n}", delay=0.08)}) for n in range(20)
    ]
    settings = Settings(requests_per_address=1)
    crawled = crawl(*urls, settings=settings, net={"site_deadline": 1.5}, crawl={"max_pages": 1})
    assert set(crawled.statuses) == {"ok"}
    assert min(gaps(web.log)) >= 0.07


def test_says_who_it_is_and_keeps_cookies_to_their_site(crawl, web):
    def home(request):
        return CannedReply(
            HOME_PAGE, headers={"Set-Cookie": f"of={request.host}; Domain=host.example"}
        )

    hosts = ("a.host.example", "b.host.example")
    crawl(
        *(web.add(host, shop(host, **{"/": home})) for host in hosts),
        net={"contact": "https://us.example"},
    )
    for host in hosts:
        assert [r.headers.get("cookie") for r in web.requests(host)] == [None, None, f"of={host}"]
    [agent] = {request.headers["user-agent"] for request in web.log}
    assert agent.startswith("scrape-assets/")
    assert agent.endswith(" (+https://us.example)")


def test_site_is_left_alone_after_a_challenge(crawl, web):
    links = "".join(f"<a href='/{name}'>{name}</a>" for name in ("contact", "about", "team"))
    challenge = CannedReply(
        "Ask support@shield.example", status=403, headers={"cf-mitigated": "challenge"}
    )
    crawled = crawl(web.add(HOST, {"/robots.txt": "", "/": links, "*": challenge}))
    assert web.paths(HOST) == ["/robots.txt", "/", "/contact"]
    assert (crawled.pages["status"].to_list(), crawled.addresses) == (["ok"] + ["blocked"] * 3, [])


def test_temporary_faults_recover_and_are_reported(crawl, web):
    faults = (CannedReply(status=503), CannedReply(status=502), CannedReply(fault="reset"))

    def flaky(host, page):
        luck = random.Random(host + page)
        return lambda request: luck.choice(faults) if luck.random() < 0.2 else page

    hosts = [f"shop{n}.example" for n in range(80)]
    urls = [web.add(h, {path: flaky(h, page) for path, page in shop(h).items()}) for h in hosts]
    report = crawl(*urls, web.add("shut.example", {"/": CannedReply(status=403)})).report
    assert report["recovered"] / report["retried"] >= 0.9
    assert report["retried"] > 20
    assert (report["sites"], report["sites_fetched"], report["requests"]) == (81, 81, len(web.log))
    assert report["block_rate"] == round(1 / 81, 4)
    assert report["success_rate"] > 0.9
    assert {"http_403", "http_502", "http_503", "dropped"} <= set(json.loads(report["errors"]))
    assert 0 < report["latency_p50_ms"] <= report["latency_p99_ms"]
    assert min(report[key] for key in ("bytes_received", "cpu_seconds", "peak_memory_mb")) > 0


def test_a_missing_page_is_counted_as_an_error_and_a_missing_robots_file_is_not(crawl, web):
    report = crawl(web.add(HOST, shop(HOST))).report
    assert web.paths(HOST)[0] == "/robots.txt"
    assert json.loads(report["errors"]) == {}
    report = crawl(web.add("bare.example", {})).report
    assert json.loads(report["errors"]) == {"http_404": 1}
