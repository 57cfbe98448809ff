from benchmarks.harvest_site import TemplateApi, workflow
from scrape_assets.demo.web import CannedReply
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets_tests.pipeline.recipes.conftest import HOST
from scrape_assets_tests.stand_ins.catalogues import (
    DARWIN,
    marked_up,
    member_page,
    product,
    shop,
    shop_sitemap,
    sitemap,
)

SHARD = "/media/sitemaps/telefoane-7.xml.gz"


def test_a_workflow_costs_one_request(web, harvest):
    web.add(HOST, {"*": TemplateApi(3)})
    result = harvest("n8n-templates")
    assert result.paths == [
        *(f"/templates/search?page={page}&rows=250" for page in (1, 2)),
        *(f"/templates/workflows/{number}" for number in (1001, 1002, 1003)),
    ]
    item = result.items["1002"]
    assert item["workflow"] == workflow(1002)["workflow"]
    assert item["description"] == workflow(1002)["description"]
    assert item["images"] == ["https://img.example/cover/1002", "https://img.example/1002.png"]
    assert item["videos"] == ["https://www.youtube.com/watch?v=abcdefghijk"]
    assert item["page_url"] == "https://n8n.io/workflows/1002"
    assert (item["created_at"], item["categories"]) == ("2025-07-22T12:14:21Z", ["Sales"])
    assert [each["price"] for each in result.items.values()] == [None, 9, None]


def test_a_rerun_asks_only_for_new_and_edited_workflows(web, harvest):
    api = TemplateApi(3)
    web.add(HOST, {"*": api})
    harvest("n8n-templates")
    api.workflows[1001]["totalViews"] = 5
    api.workflows[1002]["name"] = "Renamed"
    api.workflows[7] = workflow(7)
    result = harvest("n8n-templates")
    assert result.paths[2:] == ["/templates/workflows/1002", "/templates/workflows/7"]
    assert (result.items["1001"]["views"], result.items["1002"]["name"]) == (5, "Renamed")
    assert result.report["items_new"] == 1


def test_random_failures_are_tried_again(web, harvest):
    api = TemplateApi(30, failing=0.2)
    web.add(HOST, {"*": api})
    result = harvest("n8n-templates")
    assert (len(result.items), result.abort) == (30, None)
    assert result.report["recovered"] == result.report["retried"] > 0


def test_products_are_read_once_whatever_their_language(web, harvest):
    home = web.add(HOST, shop(2))
    result = harvest("darwin-products")
    assert result.paths == ["/sitemap.xml", SHARD, "/p0.html", "/p1.html"]
    assert result.items["501"] == {
        "id": "501",
        "name": "Telefon 1 & husă",
        "brand": "Acme",
        "price": 12999,
        "currency": "MDL",
        "availability": "InStock",
        "sku": "501",
        "images": [f"{home}media/1.webp", f"{DARWIN}/media/1b.webp"],
        "category": "Smartphone",
    }


def test_a_twin_stands_in_for_a_missing_page_and_one_sku_is_one_item(web, harvest):
    urls = [f"{DARWIN}/ru/p1.html", f"{DARWIN}/p0.html", f"{DARWIN}/ru/other-slug.html"]
    web.add(HOST, {**shop(2), SHARD: sitemap(urls), "/ru/other-slug.html": product(0)})
    assert list(harvest("darwin-products").items) == ["500", "501"]


def test_only_a_new_lastmod_is_fetched_again(web, harvest):
    web.add(HOST, shop(3))
    first = harvest("darwin-products")
    web.add(HOST, {SHARD: shop_sitemap(3, changed=[1]), "/p1.html": product(1, "1 099,50 lei")})
    again = harvest("darwin-products")
    assert again.paths[2:] == ["/p1.html"]
    assert again.items["501"]["price"] == 1099.5
    assert again.rows["first_seen"].equals(first.rows["first_seen"])


def test_a_directory_gives_its_members_and_not_itself(web, source, make_run, http):
    home = web.url(HOST)
    pages = {f"/member/{n}": member_page(home, n, f"https://m{n}.example") for n in range(2)}
    web.add(
        HOST,
        {
            "/robots.txt": f"Sitemap: {home}map.xml",
            "/map.xml": sitemap(
                [web.url(HOST, each) for each in (*pages, "/news", "/x", "/a.pdf")]
            ),
            "/news": marked_up(
                {"@type": "Article", "publisher": {"@type": "NGO", "name": "Press"}}
            ),
            **pages,
        },
    )
    output = import_listings(make_run(sources=[source("schema-org-directory")]), http)
    assert output.rows["name", "site", "phone", "category"].rows() == [
        ("Alder Dental", "m0.example", "+12025550140", "Dentist"),
        ("Birch Dental", "m1.example", "+12025550141", "Dentist"),
    ]
    assert f"{home}member/0" in output.rows["extra"][0]
    assert [row.reason for row in output.rejected] == ["HTTP 404"]
    assert "/a.pdf" not in web.paths(HOST)


def test_a_directory_without_a_sitemap_is_walked(web, source, make_run, http):
    home = web.url(HOST)
    teaser = {"@type": "LocalBusiness", "name": "Alder Dental", "url": "/member/0"}
    card = """<div itemscope itemtype="https://schema.org/Bakery">
        <a itemprop="name" href="/">Rye</a>
        <a itemprop="email" href="mailto:hi@rye.example">Write</a>
        <p itemprop="address" itemscope><span itemprop="addressLocality">Hull</span></p></div>"""
    links = '<a href="member/0#top">A</a><a href="/more">B</a><a href="//away.example/">C</a>'
    web.add(
        HOST,
        {
            "/": marked_up({"@type": "ItemList", "itemListElement": [teaser]}, body=links),
            "/sitemap.xml": CannedReply("<html>Not here</html>"),
            "/member/0": member_page(home, 0, "https://m0.example"),
            "/more": card + '<a href="/">Home</a>',
        },
    )
    run = make_run(sources=[source("schema-org-directory")])
    assert import_listings(run, http).rows["name", "email", "city"].rows() == [
        ("Alder Dental", None, None),
        ("Rye", "hi@rye.example", "Hull"),
    ]
    assert {request.host for request in web.log} == {HOST}
