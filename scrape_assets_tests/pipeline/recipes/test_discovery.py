import gzip

import pytest

from benchmarks.harvest_site import as_json
from scrape_assets.core.errors import InputError
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets.pipeline.recipes import discovery
from scrape_assets_tests.pipeline.recipes.conftest import HOST
from scrape_assets_tests.stand_ins.catalogues import DARWIN, shop, sitemap

SHARD = "/media/sitemaps/telefoane-7.xml.gz"
CARDS = {
    "discover": {
        "list": "/list",
        "items": {"css": ".card"},
        "link": {"css": "a"},
        "next": {"css": "a[rel=next]"},
        "exclude": "^/ad",
    },
    "fields": {"name": {"css": "h1", "required": True}, "stand": {"from": "list", "css": "i"}},
}


def api(url="/api?page={page}", **discover):
    return {
        "discover": {"list": url, "items": {"jmespath": "rows"}, **discover},
        "fields": {"id": {"jmespath": "id", "required": True}},
    }


def rows(*ids, **more):
    return as_json({"rows": [{"id": each} for each in ids], **more})


def cards(*names, following=None):
    link = f'<a rel="next" href="{following}">Next</a>' if following else ""
    return "".join(f'<div class="card"><a href="/{n}">x</a><i>{n}1</i></div>' for n in names) + link


def test_next_links_are_followed_until_they_loop(web, harvest, told):
    pages = {
        "/list": cards("a", "ad", following="?p=2"),
        "/list?p=2": cards("b", following="/list"),
    }
    web.add(HOST, {**pages, "*": lambda request: f"<h1>{request.path}</h1>"})
    result = harvest(CARDS)
    assert result.items == {
        "/a": {"name": "/a", "stand": "a1"},
        "/b": {"name": "/b", "stand": "b1"},
    }
    assert told == ["The list only repeats itself, so it ends at page 2."]


def test_a_cursor_is_escaped_and_survives_an_empty_page(web, harvest):
    pages = {"/api?n=2": rows(1, after="a/b="), "/api?after=a%2Fb%3D&n=2": rows(after="c")}
    web.add(HOST, {**pages, "/api?after=c&n=2": rows(2, after=None)})
    recipe = api("/api?after={cursor}&n=2", cursor={"jmespath": "after"})
    assert list(harvest(recipe).items) == ["1", "2"]


@pytest.mark.parametrize(
    ("later", "requests"),
    [
        pytest.param(rows(), 2, id="empty"),
        pytest.param(CannedReply(status=404), 2, id="not-found"),
        pytest.param(CannedReply(status=400), 2, id="refused"),
        pytest.param(rows(1), 4, id="last-page-again"),
    ],
)
def test_numbered_pages_end(web, harvest, later, requests):
    web.add(HOST, {"/api?from=0": rows(1), "/api": later})
    result = harvest(api("/api?from={page}", first_page=0, page_step=50))
    assert (list(result.items), result.abort) == (["1"], None)
    assert result.paths == [f"/api?from={50 * page}" for page in range(requests)]


def test_endless_pages_stop_at_the_limit_and_drop_nothing(web, harvest, told):
    web.add(HOST, {"/api": lambda request: rows(request.path)})
    assert len(harvest(api(max_pages=4)).items) == 4
    assert "stopped at 4 pages" in told[0]
    assert len(harvest(api(max_pages=2), replace=True).items) == 4


def test_a_limit_stores_that_many_and_stops_discovering(web, harvest):
    pages = {"/list": cards("a", "b", "c", "d", following="?p=2"), "/b": CannedReply(status=404)}
    web.add(HOST, {**pages, "/c": [CannedReply(status=503), "<h1>c</h1>"], "*": "<h1>x</h1>"})
    result = harvest(CARDS, limit=2)
    assert list(result.items) == ["/a", "/c"]
    assert result.paths == ["/list", "/a", "/b", "/c", "/c"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (CannedReply(status=401), "authentication failed: HTTP 401 on page 2 of the list"),
        (CannedReply(status=403), "the site blocks us: HTTP 403 on page 2 of the list"),
        (CannedReply(status=500), "the site does not answer: HTTP 500 on page 2 of the list"),
        ("<p>Back soon</p>", "layout has changed: `discover.items` is not found on list page 2"),
    ],
)
def test_a_list_that_breaks_off_aborts_and_keeps_its_items(web, harvest, reply, message):
    web.add(HOST, {"/api?page=1": rows(1), "/api": reply})
    result = harvest(api())
    assert message in result.abort
    assert list(result.items) == ["1"]


def test_an_empty_list_is_a_success_and_a_missing_one_is_not(web, harvest, told):
    web.add(HOST, {"/api": [rows(), as_json({"data": []})]})
    assert harvest(api()).abort is None
    assert "found no items" in told[0]
    assert "layout has changed" in harvest(api()).abort


def test_a_secret_goes_to_the_site_alone(web, harvest, tmp_path):
    recipe = {**CARDS, "headers": {"X-Key": "k ${SCRAPE_ASSETS_SECRET_KEY}"}}
    with pytest.raises(InputError, match="need SCRAPE_ASSETS_SECRET_KEY"):
        harvest(recipe)
    (tmp_path / ".env").write_text("SCRAPE_ASSETS_SECRET_KEY=s3cret")
    away = web.add("away.example", {"*": "<h1>x</h1>"})
    web.add(
        HOST, {"/list": cards("a") + f'<p class="card"><a href="{away}b">', "/a": redirect(away)}
    )
    assert len(harvest(recipe).items) == 2
    assert web.requests(HOST)[-1].headers["x-key"] == "k s3cret"
    assert not any("x-key" in request.headers for request in web.requests("away.example"))


def test_sitemaps_that_loop_are_missing_or_name_other_sites(web, harvest, told):
    index = [f"{DARWIN}{path}" for path in ("/sitemap.xml", "/gone.xml", SHARD)]
    urls = [f"{DARWIN}/p0.html", web.url("away.example", "/p.html")]
    web.add(HOST, {**shop(1), "/sitemap.xml": sitemap(index, "sitemapindex"), SHARD: sitemap(urls)})
    assert list(harvest("darwin-products").items) == ["500"]
    assert told == [
        "Left out 1 URLs that the sitemap lists on other sites.",
        "Items may be missing: a sitemap was not read (HTTP 404).",
    ]


def test_a_sitemaps_entities_are_not_expanded(web, harvest):
    xml = '<!DOCTYPE u [<!ENTITY e "p0.html">]>' + sitemap([f"{DARWIN}/&e;", f"{DARWIN}/p1.html"])
    web.add(HOST, {**shop(2), "/sitemap.xml": xml})
    assert list(harvest("darwin-products").items) == ["501"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (CannedReply(gzip.compress(b"<urlset>" + b" " * 5000)), "larger than 1,000 bytes"),
        ("<html>Welcome</html>", "not a sitemap's XML"),
        (CannedReply(status=404), "cannot read the sitemap: HTTP 404"),
    ],
)
def test_an_unusable_sitemap_aborts(web, harvest, monkeypatch, reply, message):
    monkeypatch.setattr(discovery, "MAX_LIST_BYTES", 1000)
    web.add(HOST, {"/sitemap.xml": reply})
    assert message in harvest("darwin-products").abort


def test_a_base_url_with_a_path_takes_every_url(web, harvest):
    web.add(HOST, {f"/copy{path}": route for path, route in shop(1).items()})
    result = harvest("darwin-products", base_url=web.url(HOST, "/copy"))
    assert result.paths == ["/copy/sitemap.xml", f"/copy{SHARD}", "/copy/p0.html"]


def test_entries_without_their_link_are_a_change_of_layout(web, harvest):
    web.add(HOST, {"/list": "".join(f'<p class="card">{n}</p>' for n in range(3))})
    assert "layout has changed: `discover.link` is not found" in harvest(CARDS).abort


def test_entries_without_an_id_are_told_apart_by_their_values(web, harvest):
    web.add(HOST, {"/api?page=1": rows("a", "b", "a"), "/api": rows()})
    result = harvest({**api(), "fields": {"code": {"jmespath": "id"}}})
    assert list(result.items.values()) == [{"code": "a"}, {"code": "b"}]
