import json
import signal
from collections import Counter

import polars as pl
import pytest

from benchmarks.harvest_site import TemplateApi, workflow
from scrape_assets.demo.web import CannedReply
from scrape_assets.operations.store import Store
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.service.catalogues import catalogue
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.loopback_web import authority, dns, web
from scrape_assets_tests.stand_ins.catalogues import member_page, product, shop, sitemap

__all__ = ["authority", "dns", "web"]

HOST = "site.example"


@pytest.fixture(autouse=True)
def _on_loopback(monkeypatch, dns):
    monkeypatch.setenv("SCRAPE_ASSETS_DNS_SERVERS", dns.setting)
    monkeypatch.setenv("SCRAPE_ASSETS_ALLOW_NETWORKS", "127.0.0.1/32")
    monkeypatch.setenv("SCRAPE_ASSETS_REQUESTS_PER_SECOND", "200")


def test_products_from_an_abort_to_their_deletion(cli, web, home, published, tmp_path):
    base = web.add(HOST, shop(13) | {f"/p{n}.html": product(n, None) for n in range(2, 13)})
    command = ("run", "--recipe", "darwin-products", "--base-url", base)
    aborted = cli(*command, "--limit", 5)
    assert aborted.status == 1
    assert "the site's layout has changed: required field `price`" in aborted.err
    assert published("SELECT item_id FROM catalog_items") == [("500",), ("501",)]

    web.add(HOST, shop(13) | {"/p3.html": CannedReply(status=404)})
    ran = cli(*command)
    assert (ran.status, "Skipped 1 (see quarantined_rows): HTTP 404" in ran.err) == (0, True)
    *_, csv, array, parquet = ran.out.splitlines()
    assert len(json.loads(home.root.joinpath(array).read_text())) == 12
    assert pl.read_csv(csv)["url"][0] == f"{base}p0.html"
    types = pl.read_parquet(parquet).schema
    assert (types["price"], types["images"]) == (pl.Float64, pl.List(pl.String))
    assert published("SELECT score FROM quality_scores ORDER BY checked_at")[-1] == (0.9231,)
    summary = catalogue(Store(), "darwin-products")
    assert (summary.item_count, len(summary.files), summary.skipped[0].name) == (12, 3, "HTTP 404")
    with open_instance(home) as instance:
        assert instance.get_dynamic_partitions("catalogue") == ["darwin-products"]
        assert instance.get_dynamic_partitions("campaign") == []

    export = ("export", "darwin-products", "--to")
    assert cli(*export, "a.csv", "--fields", "sku,price", "--limit", 1).out.startswith(
        "Wrote 1 item"
    )
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "sku,price\n500,12999.0\n"
    assert cli(*export, "a.xlsx").status == 0
    assert "new_only is for leads" in cli(*export, "a.csv", "--new-only").err
    (tmp_path / "shops.csv").write_text("name\nAcme\n")
    assert "is a catalogue campaign" in cli("run", "shops.csv", "--name", "darwin-products").err
    assert cli("campaign", "delete", "darwin-products", "--yes").status == 0
    assert published("FROM catalog_items") == list(home.root.glob("cache/harvest/*")) == []


def test_a_killed_harvest_resumes_without_fetching_again(cli, spawn, web, tmp_path, home):
    api, stuck = TemplateApi(8), "/templates/workflows/1005"
    api.workflows[1001]["description"] = "Ask jo@x.example\nor not"
    base = web.add(HOST, {"*": api, stuck: [CannedReply(fault="hang"), api]})
    command = ("run", "--recipe", "n8n-templates", "--base-url", base)
    process = spawn(*command)
    wait_for(lambda: stuck in web.paths(HOST))
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert cli(*command).status == 0
    assert {path for path, n in Counter(web.paths(HOST)).items() if n > 1} == {"/robots.txt", stuck}

    cli("suppress", "jo@x.example")
    assert "Ask [forgotten]" in (home.root / "exports/n8n-templates/n8n-templates.json").read_text()
    cli("export", "n8n-templates", "--to", "all.json")
    items = json.loads((tmp_path / "all.json").read_text())
    assert [item["id"] for item in items] == list(range(1001, 1009))
    assert items[0]["workflow"] == workflow(1001)["workflow"]
    assert items[0]["description"] == "Ask [forgotten]\nor not"
    assert items[0]["fetched_at"].endswith("Z")


@pytest.mark.no_cover
def test_a_directory_becomes_leads(cli, web, published):
    base, pages = web.url(HOST), {}
    for n in range(3):
        site = web.add(f"m{n}.example", {"/": f'<a href="mailto:info@m{n}.example">Write</a>'})
        pages[f"/member/{n}"] = member_page(base, n, site)
    web.add(HOST, {"/sitemap.xml": sitemap([web.url(HOST, path) for path in pages]), **pages})
    ran = cli("run", "--recipe", "schema-org-directory", "--base-url", base, "--limit", 2)
    assert ran.status == 0, ran.err
    assert published("SELECT name, email FROM deduplicated_leads ORDER BY 1") == [
        ("Alder Dental", "info@m0.example"),
        ("Birch Dental", "info@m1.example"),
    ]


def test_a_trial_shows_each_field_and_what_failed(cli, web, tmp_path):
    (tmp_path / "saved.html").write_text(product(1, "ask"), "utf-16")
    failed = cli("recipe", "test", "darwin-products", "saved.html")
    lines = {line.split()[0]: line for line in failed.out.splitlines() if line.strip()}
    assert failed.status == 1
    assert '"Telefon 1 & husă"' in lines["name"]
    assert "FAILED" in lines["price"]
    assert "not readable as price" in failed.err

    base = web.add(HOST, {**shop(1), "*": TemplateApi(2)})

    def trial(recipe, path):
        return cli("recipe", "test", recipe, base + path, "--base-url", base)

    assert trial("darwin-products", "p0.html").status == 0
    assert f"{base}p0.html" in trial("darwin-products", "media/sitemaps/telefoane-7.xml.gz").out
    assert "Pages to fetch: 2" in trial("n8n-templates", "templates/search?page=1&rows=5").out
    assert "Workflow 1001" in trial("n8n-templates", "templates/workflows/1001").out
    assert "HTTP 404" in trial("n8n-templates", "nothing").err
    assert "describes no LocalBusiness" in trial("schema-org-directory", "p0.html").err


def test_a_shipped_recipe_can_be_copied(cli, tmp_path):
    assert "n8n-templates" in cli("recipe", "list").out
    (tmp_path / "mine.yaml").write_text(cli("recipe", "show", "darwin-products").out)
    (tmp_path / "saved.html").write_text(product(1))
    assert cli("recipe", "test", "mine.yaml", "saved.html").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --recipe n8n", "there is no recipe named 'n8n'"),
        ("run --recipe none.yaml", "cannot read"),
        ("run --recipe schema-org-directory", "give one with --base-url"),
        ("run --recipe schema-org-directory --limit 0", "limit: must be at least 1"),
        ("run --recipe schema-org-directory --find dentist", "either a recipe"),
        ("run a.csv --recipe schema-org-directory", "not both"),
        ("recipe test n8n-templates none.json", "cannot read none.json"),
    ],
)
def test_bad_input_is_refused(cli, arguments, message):
    result = cli(*arguments.split())
    assert (result.status, message in result.err) == (2, True), result.err
