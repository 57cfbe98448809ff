"""Whole commands under Windows' rules. A plain `open` stands for Excel."""

import json
import os
import threading

import pytest

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.home import Home
from scrape_assets.operations.runs import RunStatus
from scrape_assets.pipeline.exports.files import run_file
from scrape_assets.service import controls
from scrape_assets.warehouse.published import read_published
from scrape_assets_tests.api.conftest import api, served
from scrape_assets_tests.background_runs import may_answer, service
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.platforms.windows_rules import open_in_older_duckdb

__all__ = ["api", "may_answer", "served", "service"]
pytestmark = [pytest.mark.usefixtures("windows"), pytest.mark.no_cover]

IN_USE = "another program has it open"
TANSY, WREN = "hello@tansy.example", "desk@wren.example"
NAMES = "SELECT name FROM deduplicated_leads ORDER BY 1"


@pytest.fixture
def run(cli, tmp_path):
    """Runs the campaign `shops` over one listing for each address."""

    def run(*emails):
        rows = (f"{email.split('@')[1].split('.')[0].title()},{email}\n" for email in emails)
        (tmp_path / "shops.csv").write_text("name,email\n" + "".join(rows))
        return cli("run", "shops.csv", "--region", "US", "--offline")

    return run


def is_refused(result, path):
    return result.status != 0 and f"{path}: {IN_USE}" in result.err


def test_a_campaign_is_run_twice_exported_erased_restored_and_deleted(
    run, cli, home, published, tmp_path, monkeypatch
):
    assert run(TANSY).status == 0
    with read_published(home) as open_session:
        assert run(TANSY, WREN).status == 0
        assert open_session.query(NAMES).rows() == [("Tansy",)]
    assert published(NAMES) == [("Tansy",), ("Wren",)]
    assert home.published.stat().st_mode & 0o777 == 0o444
    for _ in range(2):
        assert cli("export", "shops", "--to", "leads.csv").status == 0
    assert "Wren" in (tmp_path / "leads.csv").read_text()

    assert cli("forget", WREN).status == 0
    assert places_holding(home.root, WREN) == set()

    assert cli("backup", "all.tar.gz").status == 0
    restored = Home(tmp_path / "restored")
    monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(restored.root))
    assert cli("restore", "all.tar.gz").status == 0
    assert "Tansy" in cli("sql", NAMES).out
    assert cli("campaign", "delete", "shops", "--yes").status == 0
    assert cli("sql", "--json", NAMES).out == "[]\n"
    assert [*home.root.rglob("*.partial"), *restored.root.rglob("*.partial")] == []


def test_a_published_copy_that_is_held_is_named_and_the_next_command_catches_up(
    run, cli, home, published
):
    run(TANSY)
    with open_in_older_duckdb(home.published):
        assert is_refused(run(TANSY, WREN), home.published)
        meanwhile = cli("sql", "--json", NAMES)
        assert json.loads(meanwhile.out) == [{"name": "Tansy"}]
        assert f"{home.published} is out of date" in meanwhile.err
    afterwards = cli("sql", NAMES)
    assert ("Wren" in afterwards.out, afterwards.err) == (True, "")
    assert published("SELECT leads FROM campaign_funnel") == [(2,)]

    for command, advice in (
        (("forget", WREN), "finishes the erasure"),
        (("campaign", "delete", "shops", "--yes"), "Delete shops again"),
    ):
        with open_in_older_duckdb(home.published):
            refused = cli(*command)
        assert (is_refused(refused, home.published), advice in refused.err) == (True, True)
        assert cli(*command).status == 0
    assert (published(NAMES), places_holding(home.root, WREN)) == ([], set())


def test_an_opt_out_leaves_the_runs_files_while_the_published_copy_is_held(run, cli, home):
    run(TANSY, WREN)
    leads = run_file(home, "shops", Format.CSV)
    with open_in_older_duckdb(home.published):
        assert is_refused(cli("suppress", WREN), home.published)
        assert (TANSY in leads.read_text(), WREN in leads.read_text()) == (True, False)
        assert is_refused(cli("suppress", "--remove", WREN), home.published)
        assert WREN in leads.read_text()


def test_exports_that_are_open_in_excel_are_named_and_kept_whole(
    run, cli, home, published, tmp_path
):
    run(TANSY)
    cli("export", "shops", "--to", "new.csv", "--new-only")
    ours, theirs = home.root / "exports" / "shops" / "shops.csv", tmp_path / "new.csv"
    before = ours.read_bytes(), theirs.read_bytes()
    with ours.open("rb"), theirs.open("rb"):
        assert is_refused(run(TANSY, WREN), ours)
        assert published(NAMES) == [("Tansy",), ("Wren",)]
        assert is_refused(cli("export", "shops", "--to", theirs, "--new-only"), theirs)
        assert is_refused(cli("forget", TANSY), ours)
    assert (ours.read_bytes(), theirs.read_bytes()) == before

    assert run(TANSY, WREN).status == 0
    assert places_holding(home.root, TANSY) == set()
    assert cli("export", "shops", "--to", theirs, "--new-only").status == 0
    assert ("Wren" in theirs.read_text(), "Tansy" in theirs.read_text()) == (True, False)

    with ours.open("rb"):
        assert is_refused(cli("campaign", "delete", "shops", "--yes"), ours)
    assert cli("campaign", "delete", "shops", "--yes").status == 0
    assert not ours.parent.exists()


def test_the_api_reads_while_copies_are_published(run, api, warehouse):
    run(TANSY)
    statuses, done = [], threading.Event()

    def browse():
        while not done.is_set():
            statuses.append(api.get("/campaigns/shops/leads").status_code)

    readers = [threading.Thread(target=browse) for _ in range(2)]
    for reader in readers:
        reader.start()
    try:
        for _ in range(8):
            warehouse.publish()
    finally:
        done.set()
        for reader in readers:
            reader.join()
    assert set(statuses) == {200}


def test_any_name_can_be_written_to_a_pipe(spawn):
    out, err = spawn("sql", "SELECT 'Łódź 東京' AS city").communicate()
    assert ("Łódź 東京" in out, err) == (True, "")


@pytest.mark.slow
def test_a_background_run_is_apart_from_the_terminal_and_is_paused_and_resumed(
    service, demo_world, may_answer, monkeypatch, tmp_path
):
    monkeypatch.setenv("SCRAPE_ASSETS_WORKERS", "2")
    sources = [{"file": tmp_path / "shops.csv"}]
    service.campaigns.save(parse_campaign({"name": "shops", "sources": sources}))
    controls.start(service, "shops", RunOptions())
    assert os.getpgid(service.queue.wanted("shops")[0].pid) != os.getpgrp()
    wait_for(lambda: "/" in demo_world.web.paths("slow.example"))
    controls.pause(service, "shops")
    wait_for(lambda: not service.activity.is_active("shops"))
    assert service.runs.latest("shops").status == RunStatus.PAUSED

    may_answer.set()
    controls.resume(service, "shops")
    wait_for(lambda: not service.activity.is_active("shops"))
    assert service.runs.latest("shops").status == RunStatus.SUCCEEDED
