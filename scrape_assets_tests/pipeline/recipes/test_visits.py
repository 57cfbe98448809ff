from datetime import UTC, datetime, timedelta

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import AbortError
from scrape_assets.demo.web import CannedReply
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.pipeline.recipes.harvest_store import expire_harvests, harvest_path
from scrape_assets.service.privacy import forget, read_contacts
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.pipeline.recipes.conftest import HOST
from scrape_assets_tests.pipeline.recipes.test_discovery import CARDS, SHARD, cards
from scrape_assets_tests.stand_ins.catalogues import product, shop, shop_sitemap

DARWIN = "darwin-products"


def test_a_bad_item_is_skipped_with_its_reason(web, harvest):
    bad = {
        "/robots.txt": "User-agent: *\nDisallow: /p4",
        "/p0.html": CannedReply(status=404),
        "/p1.html": CannedReply(status=403),
        "/p2.html": product(2, "ask us"),
        "/p3.html": CannedReply(status=500),
    }
    web.add(HOST, shop(6) | bad)
    result = harvest(DARWIN)
    assert (list(result.items), result.abort) == (["505"], None)
    assert result.skipped == {
        "p0.html": "HTTP 404",
        "p1.html": "HTTP 403",
        "p2.html": "required field `price` is not readable as price",
        "p3.html": "HTTP 500",
        "p4.html": "robots.txt forbids it",
    }
    again = harvest(DARWIN)
    assert again.skipped == result.skipped
    assert set(again.paths[2:]) == {"/p1.html", "/p2.html", "/p3.html"}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (CannedReply(status=401), "authentication failed: HTTP 401 on 2 items in a row"),
        (CannedReply(status=403), "the site blocks us: HTTP 403 on 4 items in a row"),
        (CannedReply(status=429), "the site blocks us: HTTP 429 on 2 items in a row"),
        (CannedReply(status=503), "the site does not answer: HTTP 503 on 5 items in a row"),
        (product(9, None), "layout has changed: required field `price` is not found on 4 items"),
    ],
    ids=["401", "403", "429", "503", "layout"],
)
def test_failures_in_a_row_abort_and_a_later_run_goes_on(web, harvest, reply, message):
    web.add(HOST, shop(9) | {f"/p{n}.html": reply for n in range(2, 9)})
    for _ in range(2):
        result = harvest(DARWIN, max_failures=4)
        assert message in result.abort
        assert list(result.items) == ["500", "501"]
    web.add(HOST, shop(9))
    mended = harvest(DARWIN)
    assert (len(mended.items), mended.paths[2]) == (9, "/p2.html")


def test_scattered_failures_never_add_up(web, harvest):
    web.add(HOST, shop(8) | {f"/p{n}.html": CannedReply(status=403) for n in range(0, 8, 2)})
    assert [harvest(DARWIN, max_failures=2).abort for _ in range(2)] == [None, None]


def test_a_small_site_that_fails_throughout_aborts_and_keeps_its_items(web, harvest):
    web.add(HOST, shop(1))
    harvest(DARWIN)
    web.add(HOST, {"/p0.html": "<p>Redesigned</p>"})
    result = harvest(DARWIN, refresh=True, replace=True)
    assert "layout has changed: required field `name`" in result.abort
    assert result.items["500"]["price"] == 12999


def test_what_is_gone_is_dropped_and_what_is_unlisted_waits_for_replace(web, harvest):
    web.add(HOST, shop(3))
    harvest(DARWIN)
    web.add(HOST, {SHARD: shop_sitemap(2, changed=[0]), "/p0.html": CannedReply(status=410)})
    assert list(harvest(DARWIN).items) == ["501", "502"]
    assert list(harvest(DARWIN, replace=True).items) == ["501"]
    offline = harvest(DARWIN, offline=True)
    assert (list(offline.items), web.log) == (["501"], [])


def test_a_stale_page_is_asked_for_conditionally_and_a_new_field_anew(web, harvest):
    def page(request):
        is_current = request.headers.get("if-none-match") == '"1"'
        return (
            CannedReply(status=304)
            if is_current
            else CannedReply("<h1>A</h1>", headers={"ETag": '"1"'})
        )

    web.add(HOST, {"/list": cards("a"), "/a": page})
    harvest(CARDS)
    later = harvest(CARDS, started_at=datetime.now(UTC) + timedelta(days=31))
    assert (later.report["pages_unchanged"], later.items["/a"]["name"]) == (1, "A")
    assert harvest({**CARDS, "fields": {"title": {"css": "h1"}}}).items == {"/a": {"title": "A"}}


def test_a_damaged_or_expired_store_is_fetched_again(web, harvest, home):
    web.add(HOST, shop(1))
    harvest(DARWIN)
    expire_harvests(home, datetime.now(UTC))
    assert harvest(DARWIN).paths[-1] == "/p0.html"
    harvest_path(home, "shops").write_text("not a database" * 100)
    assert harvest(DARWIN).paths[-1] == "/p0.html"


def test_a_forgotten_contact_is_erased_and_stays_out(web, harvest, warehouse, home):
    pages = {"/list": cards("a", "b", "jo@x.example/"), "/a": "<h1>By jo@x.example</h1>"}
    web.add(HOST, {**pages, "*": "<h1>B</h1>"})
    harvest(CARDS)
    forget(Store(), read_contacts(warehouse, ["jo@x.example"], region=None).contacts)
    assert places_holding(home.root, "jo@x.example") == set()
    result = harvest(CARDS)
    assert (result.paths, result.items["/a"]["name"]) == (["/list", "/a"], "By [forgotten]")
    assert places_holding(home.root, "jo@x.example") == set()


def test_an_aborted_directory_can_be_used_offline(web, source, make_run, http):
    web.add(HOST, {"/list": cards("a", "b"), "/a": "<h1>Acme</h1>", "/b": CannedReply(status=401)})
    sources = [source({**CARDS, "kind": "directory"}, max_failures=2)]
    with pytest.raises(AbortError, match=r"authentication failed.* 1 listings read so far"):
        import_listings(make_run(sources=sources), http)
    rows = import_listings(make_run(sources=sources, options=RunOptions(offline=True)), http).rows
    assert rows["name"].to_list() == ["Acme"]
    assert '"a1"' in rows["extra"][0]
