from dataclasses import asdict

import polars as pl

from scrape_assets.core.settings import Settings
from scrape_assets.demo.world import demo_web
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.crawl.stage import crawl_sites
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.extraction.stage import extract_site_contacts
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.tables.contacts import SITE_DETAILS, SITE_MATCHES
from scrape_assets_tests.loopback_web import clients


def run_stages(run):
    dns = DnsConfig(servers=run.settings.dns_servers)
    http = clients(
        run.home, dns=dns, allow_networks=run.settings.allow_networks, requests_per_second=100
    )
    listings = import_listings(run, http).rows
    pages = crawl_sites(run, listings, http).rows
    emails, phones = extract_site_contacts(run, listings, pages)
    validated = validate_leads(
        run,
        listings=listings,
        pages=pages,
        emails=emails.rows,
        phones=phones.rows,
        details=emails.side_tables[SITE_DETAILS],
        matches=emails.side_tables[SITE_MATCHES],
        resolver=Resolver(dns),
    ).rows
    return validated, deduplicate_leads(run, validated).rows


def test_every_business_comes_out_as_expected(make_run, monkeypatch, tmp_path):
    path = tmp_path / "demo.csv"
    with demo_web() as world:
        for name, value in world.environment.items():
            monkeypatch.setenv(name, value)
        world.write_listings(path)
        validated, leads = run_stages(make_run(sources=[{"file": path}], settings=Settings()))

    expected = {name: asdict(outcome) for name, outcome in world.expected.items()}
    by_name = validated.rows_by_key("name", named=True, unique=True)
    columns = next(iter(expected.values()))
    assert {name: {key: row[key] for key in columns} for name, row in by_name.items()} == expected

    assert validated.filter("no_solicitation")["name"].to_list() == ["Pipit Translations"]
    assert by_name["Saltmarsh Yoga"]["address"] == "7 Tidewater Walk"
    assert by_name["Oxbow Plumbing"]["phone_source_url"].endswith("/contact")
    assert validated["phone"].null_count() == 0
    assert by_name["Starling Video"]["tier"] == "D"

    merged = leads.filter(pl.col("listing_ids").list.len() > 1)["listing_ids"].to_list()
    assert {frozenset(ids) for ids in merged} == {
        frozenset(by_name[name]["listing_id"] for name in pair) for pair in world.duplicates
    }
    chain = leads.filter(pl.col("name").str.starts_with("Brightkettle"))
    assert (chain.height, chain["organisation_id"].n_unique()) == (4, 1)


def test_a_second_demo_takes_another_port():
    with demo_web() as first, demo_web(first.web.port) as second:
        assert second.web.port != first.web.port
        assert f":{second.web.port}/" in second.listings[0]["Website"]
