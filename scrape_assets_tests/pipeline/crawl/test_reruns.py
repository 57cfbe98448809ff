"""What the crawl store spares a later run, and what it keeps for it."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import AbortError, StoreError
from scrape_assets.core.sqlite import Database
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets.pipeline.crawl import findings, readings
from scrape_assets.pipeline.crawl.store import BUCKETS, CrawlStore, pages_folder
from scrape_assets.pipeline.erasure.during_runs import apply_retention
from scrape_assets.pipeline.erasure.in_crawl_store import erase_pages, expire_pages
from scrape_assets.suppression.blocklist import Blocklist, marker
from scrape_assets_tests.pipeline.crawl.conftest import HOME_PAGE, shop

HOST = "bakery.example"
INFO = [f"info@{HOST}"]
REFRESH = RunOptions(refresh=True)
OFFLINE = RunOptions(offline=True)


@pytest.fixture
def url(crawl, web):
    """A site that has been crawled once."""
    url = web.add(HOST, shop(HOST))
    crawl(url)
    web.log.clear()
    return url


def test_fresh_pages_serve_any_campaign(crawl, web, url):
    progress = []
    new = web.add("new.example", shop("new.example"))
    crawled = crawl(url, new, name="other", progress=lambda *each: progress.append(each))
    assert (crawled.report["sites_fetched"], web.paths(HOST)) == (1, [])
    assert crawled.addresses == [*INFO, "info@new.example"]
    assert (progress[0], progress[-1]) == ((1, 2), (2, 2))


def test_offline_run_uses_the_store_and_asks_nobody(crawl, web, dns, url):
    dns.queries.clear()
    crawled = crawl(url, web.url("new.example"), options=OFFLINE, crawl={"fresh_days": 0})
    assert (crawled.statuses, crawled.addresses) == (["ok", "not_crawled"], INFO)
    assert web.log == dns.queries == []


@pytest.mark.parametrize(
    ("header", "condition", "value"),
    [
        ("ETag", "if-none-match", '"v1"'),
        ("Last-Modified", "if-modified-since", "Fri, 01 May 2026 09:00:00 GMT"),
    ],
)
def test_stale_pages_are_fetched_conditionally(crawl, web, header, condition, value):
    def page(html):
        full = CannedReply(html, headers={header: value})
        return lambda request: (
            CannedReply(status=304) if request.headers.get(condition) == value else full
        )

    url = web.add(HOST, {path: page(html) for path, html in shop(HOST).items()})
    first = crawl(url)
    second = crawl(url, started_at=datetime.now(UTC) + timedelta(days=31))
    assert (second.pages["http_status"].to_list(), second.addresses) == ([304, 304], INFO)
    assert second.emails["fetched_at"][0] > first.emails["fetched_at"][0]


def test_refresh_fetches_again_but_its_resumption_does_not(crawl, web, url):
    started_at = datetime.now(UTC)
    web.add(HOST, {"/contact": f"<p>new@{HOST}</p>"})
    for _ in range(2):
        assert crawl(url, options=REFRESH, started_at=started_at).addresses == [f"new@{HOST}"]
    assert web.paths(HOST) == ["/robots.txt", "/", "/contact"]


def test_failed_site_keeps_its_contacts_and_is_tried_by_the_next_run(crawl, web, url):
    started_at = datetime.now(UTC)
    web.add(HOST, {"/": CannedReply(status=500)})
    failed = crawl(url, options=REFRESH, started_at=started_at)
    assert (failed.statuses, failed.addresses) == (["http_error"], INFO)
    web.add(HOST, {"/": HOME_PAGE})
    assert crawl(url, started_at=started_at).statuses == ["http_error"]
    assert crawl(url).statuses == ["ok"]


def test_only_the_page_that_failed_is_tried_again(crawl, web):
    routes = shop(HOST, **{"/contact": [CannedReply(status=503)] * 3 + [f"<p>info@{HOST}</p>"]})
    url = web.add(HOST, routes)
    assert crawl(url).addresses == []
    web.log.clear()
    assert crawl(url).addresses == INFO
    assert web.paths(HOST) == ["/robots.txt", "/contact"]


@pytest.mark.parametrize(
    "change",
    [{"/": "<h1>Buy this domain</h1>"}, {"/contact": CannedReply(status=410)}],
    ids=["parked", "taken-down"],
)
def test_contacts_go_with_their_page(crawl, web, url, change):
    web.add(HOST, change)
    assert crawl(url, options=REFRESH).addresses == []


def test_the_page_that_gave_the_address_is_remembered_but_not_the_redirect(crawl, web):
    new = web.add("new.example", {"/": "<h1>Bread</h1>", "/about": f"<p>info@{HOST}</p>"})
    url = web.add(HOST, {"/": redirect(new)})
    crawl(url)
    web.log.clear()
    assert crawl(url, options=REFRESH).addresses == INFO
    assert web.paths(HOST) == ["/robots.txt", "/"]
    assert web.paths("new.example") == ["/robots.txt", "/", "/about"]


@pytest.mark.parametrize(("code", "addresses"), [(302, INFO), (307, INFO), (301, [])])
def test_after_a_temporary_redirect_the_next_run_asks_the_listed_site(crawl, web, code, addresses):
    elsewhere = web.add("hosting.example", {"/": "<h1>Fast servers</h1>"})
    url = web.add(HOST, shop(HOST, **{"/": [redirect(elsewhere, code), HOME_PAGE]}))
    assert crawl(url).addresses == []
    assert crawl(url).addresses == addresses
    assert crawl(url, options=REFRESH).addresses == INFO


@pytest.mark.parametrize("where", ["/", "/contact"])
@pytest.mark.parametrize(
    "notice",
    [
        "<h1>Down for maintenance</h1>",
        "<h1>We'll be back soon</h1><p>Questions? help@hosting.example</p>",
        "<h1>Sivusto on huollossa</h1>",
    ],
)
def test_a_maintenance_page_erases_nothing(crawl, web, where, notice):
    text = "<p>Bread, cakes and pies, baked every morning.</p>" * 30
    routes = {"/": HOME_PAGE + text, "/contact": text}
    routes[where] += f"<p>info@{HOST}</p>"
    url = web.add(HOST, routes)
    crawl(url)
    web.add(HOST, {where: notice})
    down = crawl(url, options=REFRESH)
    assert down.addresses == INFO
    assert down.pages.filter(url=web.url(HOST, where))["reason"].item() == "a maintenance page"
    web.add(HOST, {where: routes[where].replace("info@", "new@")})
    assert crawl(url).addresses == [f"new@{HOST}"]


def test_a_new_site_under_construction_gives_what_it_shows(crawl, web):
    url = web.add(HOST, {"/": "<h1>Coming soon</h1><p>Phone +44 20 7946 0018</p>"})
    first = crawl(url)
    assert (first.statuses, first.phones.height) == (["http_error"], 1)
    web.add(HOST, {"/": f"<h1>Coming soon</h1><p>info@{HOST}</p>"})
    second = crawl(url)
    assert (second.statuses, second.addresses) == (["ok"], INFO)


@pytest.mark.parametrize(("code", "addresses"), [(410, []), (404, INFO)])
def test_a_site_that_says_it_is_gone_loses_its_contacts(crawl, web, url, code, addresses):
    web.add(HOST, dict.fromkeys(("/", "/contact", "*"), CannedReply(status=code)))
    assert crawl(url, options=REFRESH).addresses == addresses


def test_expired_pages_are_gone_and_fetched_anew(crawl, home, url):
    assert expire_pages(home, datetime.now(UTC) - timedelta(days=1)) == 0
    assert expire_pages(home, datetime.now(UTC)) == 2
    assert crawl(url, options=OFFLINE).statuses == ["not_crawled"]
    assert crawl(url).addresses == INFO


def everything_stored(home):
    files = [path.read_bytes() for path in home.folder("crawl").rglob("*") if path.is_file()]
    with CrawlStore(pages_folder(home)) as store:
        sites = [site for bucket in range(BUCKETS) for site in store.sites(bucket)]
        copies = [store.copy(site, key) for site in sites for key in store.record(site).pages]
    return b"".join([*files, *(copy.unpack() for copy in copies if copy)])


def test_forgotten_address_leaves_the_store_and_stays_out(crawl, web, home, monkeypatch):
    page = f"<p>Ann: zelda&#64;{HOST}, or info@{HOST}. Phone +44 20 7946 0018</p>"
    url = web.add(HOST, shop(HOST, **{"/contact": page}))
    assert crawl(url).addresses == [*INFO, f"zelda@{HOST}"]
    assert b"zelda" in everything_stored(home)
    forgotten = Blocklist({"email": frozenset({marker("email", f"zelda@{HOST}")})})
    monkeypatch.setattr("scrape_assets.pipeline.crawl.stage.forgotten", lambda warehouse: forgotten)
    assert erase_pages(home, forgotten) == 1
    for options in (OFFLINE, REFRESH):
        crawled = crawl(url, options=options)
        assert (crawled.addresses, crawled.phones["phone"].to_list()) == (INFO, ["+442079460018"])
        assert b"zelda" not in everything_stored(home)


def test_forgotten_domain_is_neither_kept_nor_crawled(crawl, web, home, url, monkeypatch):
    forgotten = Blocklist({"domain": frozenset({marker("domain", HOST)})})
    monkeypatch.setattr("scrape_assets.pipeline.crawl.stage.forgotten", lambda warehouse: forgotten)
    assert erase_pages(home, forgotten) == 2
    assert (crawl(url).statuses, web.log) == (["not_crawled"], [])
    assert HOST.encode() not in everything_stored(home)


def test_damaged_file_is_dropped_and_its_sites_fetched_again(crawl, home, url, told):
    [path] = pages_folder(home).glob("*.sqlite")
    path.write_bytes(b"not a database" * 1000)
    assert crawl(url).addresses == INFO
    assert "damaged" in told[0]


def test_a_changed_byte_in_a_stored_body_counts_as_damage(crawl, home, url, told):
    [path] = pages_folder(home).glob("*.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        for row, packed in database.execute("SELECT rowid, packed FROM copies").fetchall():
            changed = packed[:-8] + bytes([packed[-8] ^ 1]) + packed[-7:]
            database.execute("UPDATE copies SET packed = ? WHERE rowid = ?", (changed, row))
    assert crawl(url).addresses == INFO
    assert "damaged" in told[0]


def test_a_damaged_file_stops_neither_retention_nor_an_erasure(make_run, home, warehouse, cli):
    path = pages_folder(home) / "00.sqlite"
    for action in (lambda: apply_retention(make_run()), lambda: cli("forget", "a@shop.example")):
        path.write_bytes(b"not a database" * 1000)
        action()
        assert not path.exists()


def test_store_of_a_newer_version_is_refused(crawl, home, url):
    [path] = pages_folder(home).glob("*.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer"):
        crawl(url)


def test_full_disk_aborts(crawl, web, monkeypatch):
    def without_room(path, schema):
        database = Database(path, schema)
        database.execute("PRAGMA max_page_count = 1")
        return database

    monkeypatch.setattr("scrape_assets.pipeline.crawl.store.Database", without_room)
    with pytest.raises(AbortError, match=r"disk .* is full"):
        crawl(web.add(HOST, {"/": " ".join(str(n**3) for n in range(20_000))}))


@pytest.fixture
def extracted(monkeypatch):
    """The pages that the extraction stage had to read itself."""
    urls, read = [], findings.read_page

    def counted(document, *rest):
        urls.append(document.url)
        return read(document, *rest)

    monkeypatch.setattr(findings, "read_page", counted)
    return urls


def test_what_the_crawl_extracted_is_what_extraction_would(crawl, web, extracted, monkeypatch):
    page = "<title>Café</title>Call 020 7946 0018, or write to jo [at] cafe.example"
    url = web.add("cafe.example", shop("cafe.example", **{"/": HOME_PAGE + page}))
    kept = crawl(url, country="GB")
    assert (extracted, len(kept.addresses), kept.phones.height) == ([], 2, 1)
    monkeypatch.setattr(readings, "_label", lambda options: b"of other code")
    anew = crawl(url, country="GB")
    assert len(extracted) == 2
    for table in ("emails", "phones", "details"):
        assert getattr(anew, table).equals(getattr(kept, table))


def test_other_options_extract_a_stored_page_anew(crawl, web):
    url = web.add("cafe.example", {"/": "Call 020 7946 0018, or write to jo [at] cafe.example"})
    first = crawl(url, country="GB")
    assert (first.addresses, first.phones.height) == (["jo@cafe.example"], 1)
    assert crawl(url, country="US").phones.height == 0
    assert crawl(url, country="GB", crawl={"decode_emails": False}).addresses == []
