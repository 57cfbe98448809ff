"""A data folder of every released format opens whole."""

import json
import tarfile

import pytest

from scrape_assets.core.home import Home
from scrape_assets.operations.inspection import damaged_databases
from scrape_assets.operations.runs import RunStatus, RunStore
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.migrations import CURRENT_VERSION
from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets_tests.formats.make_folder import FOLDER, LEADS, LISTINGS

LAYOUT = """
    SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns
    WHERE list_contains(?, table_name) ORDER BY ALL
"""


@pytest.fixture(params=range(1, CURRENT_VERSION + 1), ids="version {}".format)
def saved(request, home, monkeypatch):
    """Unpacks the folder as the data folder, and gives what its own release found in it."""
    # However old the folder has become, nothing in it is to expire.
    for kind in ("PAGES", "CONTACTS"):
        monkeypatch.setenv(f"SCRAPE_ASSETS_KEEP_{kind}_DAYS", "36500")
    with tarfile.open(FOLDER / f"version_{request.param}.tar.xz") as archive:
        archive.extractall(home.root, filter="data")
    return json.loads((FOLDER / f"version_{request.param}.json").read_text("utf-8"))


def test_its_tables_become_those_of_a_new_store(saved, home, tmp_path):
    names = [table.name for table in ALL_TABLES]
    old, new = (Warehouse(each).query(LAYOUT, [names]) for each in (home, Home(tmp_path / "new")))
    assert old.rows() == new.rows(), "a changed table needs a step in storage/migrations.py"
    assert list(damaged_databases(home)) == []
    assert [run.status for run in RunStore(home).history("shops")] == [RunStatus.SUCCEEDED] * 2


@pytest.mark.no_cover
def test_a_run_without_a_network_keeps_its_leads_and_the_users_wishes(saved, home, cli, tmp_path):
    def leads():
        return json.loads(cli("sql", LEADS, "--json").out)

    assert leads() == saved["leads"]
    assert cli("run", home.root / LISTINGS, "--name", "shops", "--offline").status == 0
    # Every email comes from a stored page, and its status from a stored verdict.
    assert leads() == saved["leads"]
    assert sum(lead["email_status"] == "domain_accepts_mail" for lead in leads()) >= 5
    assert sorted(saved["merged"]) in [sorted(lead["listing_ids"]) for lead in leads()]

    emails = {lead["email"] for lead in leads()}
    assert (saved["suppressed"] in emails, saved["forgotten"] in emails) == (True, False)
    exported = json.loads((home.root / "exports/shops/shops.json").read_text("utf-8"))
    assert {lead["email"] for lead in exported} == emails - {saved["suppressed"]}
    assert cli("export", "shops", "--new-only", "--to", "new.json").status == 0
    assert json.loads((tmp_path / "new.json").read_text("utf-8")) == []
