"""A web with every fault, in which each site must get its right status."""

import gzip
import zlib

import brotli
import pytest

from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply, Web, redirect
from scrape_assets.net import bodies
from scrape_assets_tests.pipeline.crawl.conftest import shop

PAGE = b"<p>Write to hello@bakery.example</p>"
CHALLENGE = "<title>Just a moment...</title><script>window._cf_chl_opt={}</script>"
FOR_SALE = "<h1>This domain is for sale</h1><p>Ask sales@broker.example</p>"


def encoded(body, encoding):
    return CannedReply(body, headers={"Content-Encoding": encoding})


def raw(message):
    return CannedReply(message, fault="raw")


def overstated(body, fault=None):
    if fault:
        return raw(b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + body)
    return CannedReply(body, headers={"Content-Length": 9000})


@pytest.fixture(autouse=True)
def _short_stalls(monkeypatch):
    monkeypatch.setattr(bodies, "_STALL_AT_END_SECONDS", 0.1)
    monkeypatch.setattr(bodies, "_STALL_SECONDS", 1)


READABLE = {
    "plain": PAGE,
    "gzip": encoded(gzip.compress(PAGE), "gzip"),
    "brotli": encoded(brotli.compress(PAGE), "br"),
    "deflate": encoded(zlib.compress(PAGE), "deflate"),
    "bare-deflate": encoded(zlib.compress(PAGE, wbits=-15), "deflate"),
    "gzip-twice": encoded(gzip.compress(gzip.compress(PAGE)), "gzip"),
    "gzip-in-two-members": encoded(gzip.compress(PAGE[:20]) + gzip.compress(PAGE[20:]), "gzip"),
    "gzip-then-a-warning": encoded(gzip.compress(PAGE) + b"\nWarning: line 3", "gzip"),
    "mislabelled-gzip": encoded(PAGE, "gzip"),
    "chunked": raw(
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n"
        % (len(PAGE), PAGE)
    ),
    "ends-with-connection": raw(b"HTTP/1.0 200 OK\r\n\r\n" + PAGE),
    "bare-line-feeds": raw(b"HTTP/1.1 200 OK\nContent-Type: text/html\n\n" + PAGE),
    "early-hints": raw(
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\n" + PAGE
    ),
    "longer-than-declared": raw(
        b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b and more" % (len(PAGE), PAGE)
    ),
    "whole-but-shorter-than-declared": raw(
        b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n%b</HTML>\n" % PAGE
    ),
    "shorter-than-declared-then-a-comment": overstated(PAGE + b"</html><!-- cached -->", "raw"),
    "shorter-than-declared-and-kept-open": overstated(PAGE + b"</body>"),
    "shorter-than-declared-without-an-end": overstated(PAGE, "raw"),
    "shorter-than-declared-without-an-end-and-kept-open": overstated(PAGE),
    "whole-but-no-last-chunk": raw(
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%b</html>\r\n"
        % (len(PAGE) + len("</html>"), PAGE)
    ),
    "length-given-twice": raw(
        b"HTTP/1.1 200 OK\r\n" + b"Content-Length: %d\r\n" % len(PAGE) * 2 + b"\r\n" + PAGE
    ),
    "malformed-header-lines": raw(
        b"HTTP/1.1 200 OK\r\nno colon\r\nX Y: z\r\nX: %b\r\n\r\n%b" % (b"x" * 100_000, PAGE)
    ),
    "unknown-charset": CannedReply(b"\xff\x81 " + PAGE, content_type="text/html; charset=nonsense"),
    "broken-markup": b"<div <<a href=>\x00</b></html>" + b"<i>" * 5000 + PAGE,
    "odd-headers": CannedReply(
        PAGE, headers={"Set-Cookie": "=;;é", "ETag": "é", "Retry-After": "x"}
    ),
    "three-megabytes": b"<p>bread</p>" * 250_000 + PAGE,
    "recovers-from-503": [CannedReply(status=503), CannedReply(status=500), PAGE],
    "recovers-from-reset": [CannedReply(fault="reset"), CannedReply(PAGE, fault="cut"), PAGE],
    "recovers-from-429": [CannedReply(status=429), PAGE],
}
FAILING = {
    "not-found": (CannedReply(status=404), "http_error", "HTTP 404", 1),
    "lasting-500": (CannedReply(status=500), "http_error", "HTTP 500", 3),
    "unauthorised": (CannedReply(status=401), "blocked", "HTTP 401", 1),
    "forbidden": (CannedReply(PAGE, status=403), "blocked", "HTTP 403", 1),
    "lasting-429": (CannedReply(status=429), "blocked", "HTTP 429", 3),
    "away-for-an-hour": (
        CannedReply(status=429, headers={"Retry-After": "3600"}),
        "blocked",
        "429",
        1,
    ),
    "challenge-header": (
        CannedReply(status=429, headers={"cf-mitigated": "challenge"}),
        "blocked",
        "challenge",
        1,
    ),
    "challenge-503": (CannedReply(CHALLENGE, status=503), "blocked", "challenge", 1),
    "challenge-200": (CHALLENGE, "blocked", "challenge", 1),
    "parked": (FOR_SALE, "parked", "parked", 1),
    "redirect-loop": (redirect("/"), "http_error", "redirects", 11),
    "redirect-nowhere": (CannedReply(status=302), "http_error", "HTTP 302", 1),
    "redirect-malformed": (redirect("http://a.example:port/"), "http_error", "malformed", 1),
    "redirect-to-mail": (redirect("mailto:a@b.example"), "unsafe_address", "not an http", 1),
    "pdf": (CannedReply(PAGE, content_type="application/pdf"), "http_error", "application/pdf", 1),
    "always-resets": (CannedReply(fault="reset"), "http_error", "closed early", 3),
    "always-cut-short": (CannedReply(PAGE, fault="cut"), "http_error", "closed early", 3),
    "huge": (b" " * 5_000_001, "too_large", "5,000,000", 1),
    "gzip-bomb": (encoded(gzip.compress(b" " * 30_000_000), "gzip"), "too_large", "5,000,000", 1),
    "brotli-bomb": (
        encoded(brotli.compress(b" " * 30_000_000, quality=3), "br"),
        "too_large",
        "5,000,000",
        1,
    ),
    "endless-gzip-members": (
        encoded(gzip.compress(b"") * 100_000, "gzip"),
        "http_error",
        "compression",
        1,
    ),
    "broken-gzip": (encoded(b"\x1f\x8bnot gzip at all", "gzip"), "http_error", "compression", 1),
}


@pytest.mark.parametrize("route", READABLE.values(), ids=READABLE)
def test_page_is_read(crawl, web, route):
    crawled = crawl(web.add("bakery.example", {"/": route}), crawl={"max_pages": 1})
    assert (crawled.statuses, crawled.addresses) == (["ok"], ["hello@bakery.example"])


@pytest.mark.parametrize(("route", "status", "reason", "asked"), FAILING.values(), ids=FAILING)
def test_failure_gets_its_status_and_reason(crawl, web, route, status, reason, asked):
    url = web.add("bakery.example", {"/": route})
    crawled = crawl(url)
    assert crawled.statuses == [status]
    assert reason in crawled.home(url)["reason"]
    assert crawled.addresses == []
    assert web.paths("bakery.example") == ["/robots.txt"] + ["/"] * asked


@pytest.mark.parametrize(
    "message",
    [b"220 mail server ready\r\n", b"HTTP/1.1 200 OK\r\n" + b"X: y\r\n" * 100_000],
    ids=["smtp", "endless-headers"],
)
def test_reply_that_is_not_http(crawl, web, message):
    assert crawl(web.add("odd.example", {"*": raw(message)})).statuses == ["http_error"]


@pytest.mark.parametrize(("encoding", "path"), [("utf-8", "/caf%C3%A9"), ("latin-1", "/caf%E9")])
def test_accents_in_a_redirect_and_a_cookie_go_back_as_they_came(crawl, web, encoding, path):
    moved = "HTTP/1.1 302 Found\r\nLocation: /café\r\nSet-Cookie: town=Orléans\r\n\r\n"
    url = web.add("bakery.example", {"/": raw(moved.encode(encoding)), path: PAGE})
    assert crawl(url, crawl={"max_pages": 1}).statuses == ["ok"]
    assert web.log[-1].headers["cookie"].encode("latin-1") == "town=Orléans".encode(encoding)


@pytest.mark.parametrize("second", [b"/shop", b"/other"])
def test_a_location_given_twice_is_followed(crawl, web, second):
    moved = b"HTTP/1.1 301 Moved\r\nLocation: /shop\r\nLocation: %b\r\n\r\n" % second
    url = web.add("bakery.example", {"/": raw(moved), "/shop": PAGE})
    assert crawl(url, crawl={"max_pages": 1}).addresses == ["hello@bakery.example"]


def test_robots_txt_of_an_overstated_length_is_obeyed(crawl, web):
    rules = overstated(b"User-agent: *\nDisallow: /contact", "raw")
    url = web.add("bakery.example", shop("bakery.example", **{"/robots.txt": rules}))
    assert crawl(url, crawl={"max_pages": 2}).pages["status"].to_list() == ["ok", "robots_denied"]


@pytest.mark.parametrize("target", ["gone.example", "www.bakery.example", "shut.example"])
def test_robots_txt_that_redirects_to_a_dead_host_forbids_and_says_so(
    crawl, web, dns, closed_port, target
):
    dns.records["www.bakery.example"] = Records()
    away = redirect(f"http://{target}:{closed_port}/robots.txt")
    url = web.add("bakery.example", {"/": PAGE, "/robots.txt": away})
    home = crawl(url).home(url)
    assert home["status"] == "robots_denied"
    assert home["reason"].startswith(f"robots.txt redirects to http://{target}")
    assert set(web.paths("bakery.example")) == {"/robots.txt"}


def test_missing_names_and_closed_ports_are_dead(crawl, dns, closed_port):
    dns.records["mailonly.example"] = dns.records["www.mailonly.example"] = Records()
    urls = [
        f"http://{host}:{closed_port}/"
        for host in ("gone.example", "mailonly.example", "shut.example", "127.0.0.1")
    ]
    assert crawl(*urls).statuses == ["dead"] * 4


def test_bad_certificate_is_an_error(crawl, web):
    web.add("forged.example", shop("forged.example"))
    url = web.url("forged.example", secure=True)
    home = crawl(url).home(url)
    assert home["status"] == "http_error"
    assert "bad certificate" in home["reason"]
    assert web.log == []


def test_slow_sites_time_out_and_the_others_finish(crawl, web):
    drip = web.add("drip.example", {"/": CannedReply(fault="drip")})
    hang = web.add("hang.example", {"*": CannedReply(fault="hang")})
    fine = [web.add(host, shop(host)) for host in ("a.example", "b.example")]
    crawled = crawl(drip, hang, *fine, net={"site_deadline": 2})
    assert crawled.statuses == ["ok", "ok", "timeout", "timeout"]
    assert crawled.home(drip)["reason"] == "not done within 2 s"
    assert crawled.addresses == ["info@a.example", "info@b.example"]


def test_site_that_always_answers_503_is_asked_three_times(crawl, web):
    url = web.add("down.example", {"*": CannedReply(status=503)})
    home = crawl(url).home(url)
    assert (home["status"], home["reason"]) == ("robots_denied", "robots.txt answers HTTP 503")
    assert web.paths("down.example") == ["/robots.txt"] * 3


@pytest.mark.parametrize(
    ("host", "status"), [("friendwall.example", "social"), ("www.hugedomains.com", "parked")]
)
def test_forwarding_to_a_network_or_a_market_is_not_followed(crawl, web, host, status):
    url = web.add("bakery.example", {"*": redirect(web.add(host, {"*": PAGE}))})
    crawled = crawl(url, social_hosts=["friendwall.example"])
    assert (crawled.statuses, crawled.addresses, web.paths(host)) == ([status], [], [])


def test_address_outside_the_allowed_networks_is_never_connected_to(crawl, web, dns):
    with Web(address="127.0.0.2") as inner:
        dns.records["inner.example"] = Records(a=["127.0.0.2"])
        named, literal = inner.add("inner.example", {"*": PAGE}), inner.url("127.0.0.2")
        urls = [
            named,
            literal,
            inner.url("0x7f.2"),
            inner.url("[::ffff:127.0.0.2]"),
            web.add("hop.example", {"/": redirect(literal)}),
            web.add("robots-hop.example", {"/robots.txt": redirect(named)}),
        ]
        assert crawl(*urls).statuses == ["unsafe_address"] * len(urls)
        assert inner.log == []


def test_loopback_is_refused_by_default(crawl, web):
    urls = [web.add(host, {"/": PAGE}) for host in ("localhost", "bakery.example")]
    assert crawl(*urls, net={"allow_networks": ()}).statuses == ["unsafe_address"] * 2
    assert web.log == []


def test_unforeseen_error_on_one_site_spares_the_others(crawl, web, monkeypatch):
    def trip(body):
        if body == PAGE:
            raise RecursionError
        return False

    monkeypatch.setattr("scrape_assets.pages.content.why_parked", trip)
    crawled = crawl(web.add("a.example", shop("a.example")), web.add("b.example", {"/": PAGE}))
    assert crawled.statuses == ["ok", "http_error"]


def test_empty_list(crawl):
    crawled = crawl()
    assert (crawled.pages.height, crawled.report["sites"], crawled.addresses) == (0, 0, [])
