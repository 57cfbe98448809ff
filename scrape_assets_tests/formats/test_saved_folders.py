"""A data folder and a backup of every released format open whole."""

import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from scrape_assets.core.home import FORMAT_VERSION, Home
from scrape_assets.core.sqlite import Database
from scrape_assets.core.urls import ascii_host
from scrape_assets.core.wording import for_dashboard
from scrape_assets.operations.inspection import damaged_databases
from scrape_assets.operations.store import Store
from scrape_assets.operations.upgrade import SQLITE_STORES, folder_version, upgrade
from scrape_assets.service.batches import list_batches
from scrape_assets.suppression.blocklist import marker
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.formats.make_folder import (
    FOLDER,
    FORGOTTEN_HOST,
    LEADS,
    LISTINGS,
    SUPPRESSED_HOST,
    api_replies,
)
from scrape_assets_tests.leads_for_export import names

LAYOUT = """
    SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns
    WHERE list_contains(?, table_name) ORDER BY ALL
"""
SQLITE_LAYOUT = """
    SELECT t.name, c.name, c.type, c.'notnull', c.pk
    FROM sqlite_master AS t LEFT JOIN pragma_table_info(t.name) AS c ORDER BY 1, 2
"""
# What a migration adds to, or a restore changes.
CHANGED_COLUMNS = {("suppressions", "markers"), ("suppressions", "erased_at")}
every_version = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


def unpack(version, folder):
    with tarfile.open(FOLDER / f"version_{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")


@pytest.fixture(params=["folder", "backup"])
def saved(request, version, home, cli, monkeypatch):
    """Makes it the data folder, and gives what its own release found in it."""
    # However old the folder has become, nothing in it is to expire.
    for kind in ("PAGES", "CONTACTS"):
        monkeypatch.setenv(f"SCRAPE_ASSETS_KEEP_{kind}_DAYS", "36500")
    if request.param == "folder":
        unpack(version, home.root)
    else:
        assert cli("restore", FOLDER / f"version_{version}_backup.tar.gz").status == 0
    return json.loads((FOLDER / f"version_{version}.json").read_text("utf-8"))


def as_far_as(now, then):
    """`now` without the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_far_as(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now


def state_rows(home):
    with closing(sqlite3.connect(home.root / "state/state.sqlite")) as database:
        return list(database.iterdump())


@every_version
def test_the_api_says_what_it_said(saved, home, version):
    then = saved["replies"]
    campaigns = {each["name"]: each for each in then["/campaigns"]}
    if version == 1:
        # It sent the command line's wording, and had no record of a run killed before it began.
        for run in (reply for path, reply in then.items() if path.startswith("/runs/")):
            run["messages"] = list(map(for_dashboard, run["messages"]))
        campaigns["search"]["run"] = {"status": "interrupted"}
    assert as_far_as(api_replies(then, home.root), then) == then

    assert campaigns["shops"]["status"] == "paused"
    assert campaigns["shops"]["schedule"]["cron"] == "0 6 * * 1"
    assert "run_failed" in [alert["kind"] for alert in then["/alerts"]]
    assert [job["status"] for job in then["/campaigns/shops/exports"]] == ["succeeded"]
    assert [run["status"] for run in then["/campaigns/shops/runs"]] == ["succeeded"] * 2
    assert Store().runs.latest("search").options.offline
    with closing(sqlite3.connect(home.root / "state/state.sqlite")) as database:
        assert database.execute("SELECT requests FROM usage").fetchall() == [(5,)]


@every_version
def test_every_store_becomes_like_a_new_one_and_keeps_its_rows(version, home, tmp_path):
    unpack(version, home.root)
    shutil.copy(home.warehouse, tmp_path / "before.duckdb")
    upgrade(home)

    assert folder_version(home) == FORMAT_VERSION
    assert sorted(path.name for path in (home.root / "state").iterdir()) == ["state.sqlite"]
    assert not (home.root / "usage").exists()
    assert list(damaged_databases(home)) == []
    declared = [table.name for table in ALL_TABLES]
    old, new = (
        Warehouse(each).query(LAYOUT, [declared]) for each in (home, Home(tmp_path / "new"))
    )
    assert old.rows() == new.rows(), "a changed table needs a step in warehouse/steps"
    for path in home.root.rglob("*.sqlite"):
        (schema,) = (each for pattern, each in SQLITE_STORES.items() if path.match(pattern))
        with (
            closing(sqlite3.connect(path)) as old,
            Database(tmp_path / path.name, schema) as new,
        ):
            assert list(old.execute(SQLITE_LAYOUT)) == list(new.execute(SQLITE_LAYOUT)), path

    with duckdb.connect() as both:
        both.sql(f"ATTACH '{tmp_path}/before.duckdb' AS old; ATTACH '{home.warehouse}' AS new")
        for (table,) in both.sql("SHOW TABLES FROM old.main").fetchall():
            columns = both.sql(f"FROM old.{table}").columns
            kept = ", ".join(
                f'"{each}"' for each in columns if (table, each) not in CHANGED_COLUMNS
            )
            lost = f"SELECT {kept} FROM old.{table} EXCEPT ALL SELECT {kept} FROM new.{table}"
            assert both.sql(lost).fetchall() == [], table


# A whole run is slow, and a restored backup is the folder with its paths changed.
@pytest.mark.no_cover
@pytest.mark.parametrize("saved", ["backup"], indirect=True)
@every_version
def test_a_run_without_a_network_keeps_its_leads_and_the_users_wishes(saved, home, cli, tmp_path):
    def leads():
        return json.loads(cli("sql", LEADS, "--json").out)

    assert leads() == saved["leads"]
    assert cli("run", home.root / LISTINGS, "--name", "shops", "--offline").status == 0
    # Every email comes from a stored page, and its status from a stored verdict.
    kept = [lead for lead in saved["leads"] if lead["name"] != "Zollstock Holz"]
    assert [lead for lead in leads() if lead["name"] != "Zollstock Holz"] == kept
    assert sum(lead["email_status"] == "domain_accepts_mail" for lead in leads()) >= 5
    clusters = [sorted(lead["listing_ids"]) for lead in leads()]
    assert sorted(saved["merged"]) in clusters
    assert all([listing] in clusters for listing in saved["split"])

    emails = {lead["email"] for lead in leads()} - {None}
    assert saved["suppressed"] in emails
    forgotten = (saved["forgotten"], FORGOTTEN_HOST, ascii_host(FORGOTTEN_HOST))
    assert places_holding(home.root, *forgotten) == set()
    exported = json.loads((home.root / "exports/shops/shops.json").read_text("utf-8"))
    assert {lead["email"] for lead in exported} - {None} == emails - {saved["suppressed"]}
    assert {"Uferweg Glas", "Zollstock Holz"}.isdisjoint(lead["name"] for lead in exported)
    assert cli("export", "shops", "--new-only", "--to", "new.json").status == 0
    assert json.loads((tmp_path / "new.json").read_text("utf-8")) == []


@every_version
def test_its_exports_are_batches_and_its_opt_outs_hold_for_sql_users(version, home, cli, published):
    unpack(version, home.root)
    saved = json.loads((FOLDER / f"version_{version}.json").read_text("utf-8"))
    job, sent = list_batches(Store().warehouse, "shops")
    assert (sent.status, sent.options, job.options) == ("delivered", {"new_only": True}, {})
    emails = {email for (email,) in published("SELECT email FROM exportable_leads WHERE listed")}
    assert emails | {saved["suppressed"]} == {lead["email"] for lead in saved["leads"]} | emails
    assert saved["suppressed"] not in emails

    assert "Zollstock Holz" not in str(published("SELECT name FROM exportable_leads"))

    assert cli("exports", "again", "shops", sent.export_id, "--to", "again.csv").status == 0
    # Format 1 missed these two hosts in one of their spellings.
    held = set(names(home.root / "exports/sent.csv")) - {"Uferweg Glas", "Zollstock Holz"}
    assert set(names(Path("again.csv"))) == held
    for batch in (job, sent):
        cli("exports", "undo", "shops", batch.export_id)
    assert f"Wrote {len(held)} leads" in cli("export", "shops", "--new-only", "--to", "a.csv").out
    (decision, *_) = cli("reviews", "decisions", "shops").out.splitlines()[2].split()
    assert cli("reviews", "undo", "shops", decision).status == 0
    assert len(published("FROM deduplicated_leads")) == len(saved["leads"]) - 1


def test_an_address_that_format_1_suppressed_covers_its_mailbox(home, cli):
    unpack(1, home.root)
    with duckdb.connect(home.warehouse) as old:
        for value in ("jo.ann+shop@googlemail.com", "al+shop@acme.example"):
            hashed = marker("email", value)
            sql = "INSERT INTO suppressions VALUES (NULL, 'email', ?, ?, ?, now(), NULL, NULL)"
            old.execute(sql, [value, hashed, [hashed]])
    states = [
        cli("lookup", value).out.splitlines()[0].partition(": ")[2]
        for value in ("j.oann@gmail.com", "al@acme.example", "a.l@acme.example")
    ]
    assert states == ["suppressed", "suppressed", "not suppressed"]


@every_version
def test_a_stored_host_is_known_in_both_spellings_and_can_be_taken_off(version, home, cli):
    def state(value):
        return cli("lookup", value).out.splitlines()[0].partition(": ")[2]

    unpack(version, home.root)
    for spelt in (str, ascii_host):
        assert state(f"post@{spelt(FORGOTTEN_HOST)}") == "forgotten"
        assert state(spelt(SUPPRESSED_HOST)) == "suppressed"
    assert cli("suppress", "--remove", SUPPRESSED_HOST).out.startswith("Took 1 of 1")
    assert state(SUPPRESSED_HOST) == "not suppressed"


def test_an_upgrade_waits_for_the_earlier_release_to_stop(home, cli):
    unpack(1, home.root)
    with home.exclusive_lock("ui", ""):
        result = cli("campaign", "list")
    assert (result.status, "stop `scrape-assets ui`, and run again" in result.err) == (1, True)
    assert (home.root / "state/runs.sqlite").exists()
    assert "paused" in cli("campaign", "list").out


def test_doctor_leaves_an_old_folder_as_it_is(home, cli):
    unpack(1, home.root)
    assert "format version 1, which the next command upgrades" in cli("doctor").out
    assert folder_version(home) == 1


def test_a_damaged_state_file_is_named_and_costs_only_its_own_rows(home, cli):
    unpack(1, home.root)
    (damaged := home.root / "state/exports.sqlite").write_bytes(b"x" * 5000)
    assert f"{damaged} is damaged: delete it" in cli("alerts", "list").err
    damaged.unlink()
    assert "run_failed" in cli("alerts", "list").out
    assert len(Store().runs.history("shops")) == 2


def test_old_files_copied_into_a_new_folder_are_upgraded_too(home, cli):
    assert cli("campaign", "list").status == 0
    unpack(1, home.root)
    assert "paused" in cli("campaign", "list").out


def test_files_that_an_earlier_release_leaves_later_do_not_block_a_running_ui(home, cli):
    unpack(1, home.root)
    upgrade(home)
    (home.root / "state/alerts.sqlite").touch()
    with home.exclusive_lock("ui", ""):
        assert "run_failed" in cli("alerts", "list").out


def test_the_users_own_files_stay(home):
    unpack(1, home.root)
    (home.root / "usage/report.json").write_text("{}")
    upgrade(home)
    assert [path.name for path in (home.root / "usage").iterdir()] == ["report.json"]


def test_forgetting_a_host_also_erases_the_spelling_that_format_1_listed(home, cli):
    unpack(1, home.root)
    assert "strasse.example" in cli("suppress", "--list").out
    assert cli("forget", SUPPRESSED_HOST).status == 0
    spellings = ("strasse.example", SUPPRESSED_HOST, ascii_host(SUPPRESSED_HOST))
    assert places_holding(home.root, *spellings) == set()


def test_a_newer_folder_is_refused_and_left_as_it_is(home, cli):
    unpack(1, home.root)
    home.format_file.write_text(str(FORMAT_VERSION + 1))
    before = sorted(home.root.rglob("*"))
    result = cli("campaign", "list")
    assert (result.status, "upgrade scrape-assets" in result.err) == (1, True)
    assert sorted(home.root.rglob("*")) == before


# Forks for each folder, and ends the child at once before its Nth step that touches a file.
KILLED_UPGRADES = """
import itertools, os, pathlib, shutil, sqlite3, sys
from scrape_assets.core.home import Home
from scrape_assets.operations.upgrade import upgrade

def step(*_):
    if next(steps) == number:
        os._exit(9)

def watch(event, arguments):
    if event in ("os.remove", "os.rename", "os.rmdir"):
        step()

class Watched(sqlite3.Connection):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.set_trace_callback(lambda sql: ("COMMIT" in sql or "usage V" in sql) and step())

for number in itertools.count():
    folder = shutil.copytree("saved", f"killed-{number}")
    if os.fork() == 0:
        steps, sqlite3.connect = itertools.count(), Watched
        sys.addaudithook(watch)
        upgrade(Home(pathlib.Path(folder).absolute()))
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != 9:
        break
"""


@pytest.mark.no_cover
@pytest.mark.slow
def test_an_upgrade_that_is_killed_at_any_step_is_finished_by_the_next(home, tmp_path):
    unpack(1, tmp_path / "saved")
    subprocess.run([sys.executable, "-c", KILLED_UPGRADES], check=True)
    unpack(1, home.root)
    upgrade(home)
    markers = "FROM suppressions ORDER BY marker"

    killed = [Home(folder) for folder in tmp_path.glob("killed-*")]
    assert sum(folder_version(each) != FORMAT_VERSION for each in killed) >= 20
    for each in killed:
        upgrade(each)
        assert state_rows(each) == state_rows(home), each.root
        assert Warehouse(each).query(markers).equals(Warehouse(home).query(markers))
        assert [path.name for path in (each.root / "state").iterdir()] == ["state.sqlite"]
