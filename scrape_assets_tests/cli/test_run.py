"""Whole runs through Dagster, over the demo's web."""

import csv
import json
import os
from pathlib import Path

import duckdb
import pytest

from scrape_assets.core.settings import load_settings
from scrape_assets.demo.dns import Records
from scrape_assets.operations.runs import RunStore

ASSETS = {
    "raw_listings",
    "contact_pages",
    "extracted_emails",
    "extracted_phones",
    "validated_leads",
    "deduplicated_leads",
    "lead_exports",
}
LEADS = "SELECT lead_id, listing_ids, email, first_seen FROM deduplicated_leads ORDER BY 1"


def test_a_file_becomes_leads_and_a_second_run_changes_none(cli, demo_world, home, published):
    result = cli("run", "shops.csv")
    assert result.status == 0, result.err
    found = dict(published("SELECT name, email FROM validated_leads"))
    assert found == {name: outcome.email for name, outcome in demo_world.expected.items()}

    businesses = len(demo_world.listings) - len(demo_world.duplicates)
    funnel = "SELECT listings, leads, duplicate_rate, stages_agree FROM campaign_funnel"
    rate = pytest.approx(len(demo_world.duplicates) / len(demo_world.listings))
    assert published(funnel) == [(len(demo_world.listings), businesses, rate, True)]
    assert {asset for (asset,) in published("SELECT asset FROM quality_scores")} == ASSETS
    assert published("FROM quarantined_rows") == []
    assert "warning" not in result.err

    files = [Path(line) for line in result.out.splitlines()[-3:]]
    assert [file.suffix for file in files] == [".csv", ".json", ".xlsx"]
    with files[0].open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == len(json.loads(files[1].read_text())) > 50

    before = published(LEADS)
    with duckdb.connect(home.published, read_only=True):
        assert cli("run", "shops").status == 0
    assert published(LEADS) == before
    history = "SELECT score_drift FROM score_history WHERE asset = 'deduplicated_leads' ORDER BY 1"
    assert published(history) == [(0,), (None,)]

    addresses = [email.encode() for email in found.values() if email]
    for path in (home.root / "dagster").rglob("*.db*"):
        content = path.read_bytes()
        assert not [address for address in addresses if address in content]


@pytest.mark.no_cover
def test_a_longer_list_fetches_and_exports_only_what_is_new(cli, demo_world, published, tmp_path):
    def run_and_export(*names):
        urls = [demo_world.web.add(f"{name}.example", {"/": f"<h1>{name}</h1>"}) for name in names]
        rows = [f"{name},{url}\n" for name, url in zip(names, urls, strict=True)]
        (tmp_path / "few.csv").write_text("name,website\n" + "".join(rows))
        demo_world.web.log.clear()
        result = cli("run", "few.csv")
        assert cli("export", "few", "--to", "new.json", "--new-only").status == 0
        exported = {lead["name"] for lead in json.loads((tmp_path / "new.json").read_text())}
        assert (result.status, result.out.splitlines()[1]) == (0, f"Changes: {len(exported)} new")
        return {request.host.removesuffix(".example") for request in demo_world.web.log}, exported

    known = ("alder", "birch", "cedar")
    for name in (*known, "dogwood"):
        demo_world.dns.records[f"{name}.example"] = Records(a=["127.0.0.1"])
    assert run_and_export(*known) == (set(known), set(known))
    assert run_and_export(*known, "dogwood") == ({"dogwood"}, {"dogwood"})
    assert published("SELECT count(*) FROM deduplicated_leads") == [(4,)]


@pytest.mark.no_cover
def test_an_offline_run_opens_no_socket_and_a_lost_file_keeps_the_leads(
    cli, demo_world, published, tmp_path
):
    assert cli("run", "shops.csv", "--offline").status == 0
    assert (demo_world.web.log, demo_world.dns.queries) == ([], [])
    before = published(LEADS)
    (tmp_path / "shops.csv").unlink()
    result = cli("run", "shops")
    assert result.status == 2
    assert "shops.csv" in result.err
    assert published(LEADS) == before != []


@pytest.mark.no_cover
def test_an_empty_result_is_a_success_that_says_so(cli, tmp_path, published):
    (tmp_path / "none.csv").write_text("name,website\n")
    result = cli("run", "none.csv")
    assert result.status == 0, result.err
    assert "there are no leads" in result.out
    assert published("SELECT listings, leads FROM campaign_funnel") == [(0, 0)]


def test_a_run_of_a_file_imports_no_library_that_it_does_not_use(spawn, tmp_path, monkeypatch):
    (tmp_path / "one.csv").write_text("name\nAlder Dental\n")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    process = spawn("run", "one.csv", "--offline")
    _, log = process.communicate()
    assert process.returncode == 0
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "dagster" in imported
    assert not imported & {"dbt", "dagster_dbt", "osmium", "fastapi", "apprise"}


@pytest.mark.no_cover
def test_the_demo_keeps_to_its_own_folder(cli, home, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    os.environ["SCRAPE_ASSETS_ALERT_URLS"] = "json://127.0.0.1:9"
    result = cli("demo")
    assert load_settings().alert_urls is None
    assert result.status == 0, result.err
    assert "Best leads" in result.out
    assert str(home.root / "demo" / "leads.duckdb") in result.out
    assert result.out.count("@") >= 10
    assert RunStore(home).latest("demo") is None
    assert not home.published.exists()
