from dataclasses import asdict

import polars as pl

from scrape_assets.core.settings import Settings
from scrape_assets.demo.world import demo_web
from scrape_assets.net.config import DnsConfig
from scrape_assets_tests.loopback_web import clients
from scrape_assets_tests.pipeline.whole_runs import run_stages


def run_demo(run):
    dns = DnsConfig(servers=run.settings.dns_servers)
    http = clients(
        run.home, dns=dns, allow_networks=run.settings.allow_networks, requests_per_second=100
    )
    return run_stages(run, http)


def test_every_business_comes_out_as_expected(make_run, monkeypatch, tmp_path):
    path = tmp_path / "demo.csv"
    with demo_web() as world:
        for name, value in world.environment.items():
            monkeypatch.setenv(name, value)
        world.write_listings(path)
        validated, leads = run_demo(make_run(sources=[{"file": path}], settings=Settings()))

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
