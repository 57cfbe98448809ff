import io
import json
import os
import shutil
import tarfile
import threading
from datetime import UTC, datetime

import pytest

from scrape_assets.core.campaign.exports import ExportRequest
from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.home import Home
from scrape_assets.operations.runs import RunStatus, RunStore
from scrape_assets.operations.uploads import Uploads
from scrape_assets.pipeline.crawl.store import (
    HOME,
    CrawlStore,
    PageOutcome,
    SiteRecord,
    pages_folder,
)
from scrape_assets.service.exports import export_campaign
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS


@pytest.fixture
def restore(cli, monkeypatch, tmp_path):
    """Restores a file into `restore.home`, which is the data folder from then on."""

    def call(file="b.tar.gz"):
        monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(call.home.root))
        return cli("restore", file)

    call.home = Home(tmp_path / "else where")
    return call


def site(name):
    return SiteRecord(name, pages={HOME: PageOutcome("ok", 0)})


def test_a_restored_folder_points_at_its_own_files(cli, restore, home, warehouse, tmp_path):
    upload = Uploads(home).add("shops.db", io.BytesIO(b"name\nAcme\n"))
    sources = [{"file": upload}, {"file": tmp_path / "outside.csv"}]
    Campaigns(home).save(parse_campaign({"name": "shops", "sources": sources}))
    (export := home.folder("exports", "shops") / "shops.csv").write_text("name\nAcme\n")
    row = {"export_id": "e", "path": str(export), "format": "csv", "row_count": 1}
    with warehouse.transaction() as session:
        rows = LEAD_EXPORTS.frame([row | {"exported_at": datetime.now(UTC)}])
        session.append(LEAD_EXPORTS, "shops", rows)

    assert cli("backup", "b.tar.gz").status == 0
    assert (tmp_path / "b.tar.gz").stat().st_mode & 0o777 == 0o600
    shutil.rmtree(home.root)
    assert restore().status == 0

    moved, outside = (source.file for source in Campaigns(restore.home).load("shops").sources)
    assert (Uploads(restore.home).paths(), outside) == ({moved}, tmp_path / "outside.csv")
    assert moved.read_bytes() == b"name\nAcme\n"
    assert json.loads(cli("sql", "SELECT path FROM lead_exports", "--json").out) == [
        {"path": str(restore.home.root / "exports/shops/shops.csv")}
    ]
    assert not home.root.exists()


@pytest.mark.no_cover
def test_an_uploaded_sheet_comes_back_from_a_restored_folder(cli, restore, home, tmp_path):
    upload = Uploads(home).add("shops.csv", io.BytesIO(b"name,city\nAcme,Leeds\n"))
    assert cli("run", upload, "--offline").status == 0
    assert (cli("backup", "b.tar.gz").status, restore().status) == (0, 0)

    warehouse, sheet = Warehouse(restore.home), tmp_path / "mine.csv"
    export_campaign(warehouse, "shops", sheet, ExportRequest(own_sheet=True))
    assert "Acme,Leeds" in sheet.read_text("utf-8-sig")
    (source,) = Campaigns(restore.home).load("shops").sources
    assert warehouse.query("SELECT input FROM raw_listings").item() == source.label


def test_a_backup_beside_a_run_holds_whole_transactions(cli, restore, home, warehouse):
    writing, stop = threading.Event(), threading.Event()

    def write():
        with Campaigns(home).running("shops"), CrawlStore(pages_folder(home)) as store:
            RunStore(home).begin("run", "shops", RunOptions())
            number = 0
            while not stop.wait(0.1):
                store.save(site(f"shop.example/{number}"), {})
                with Warehouse(home).transaction() as session:
                    session.audit("shops", "first half")
                    session.audit("shops", "second half")
                number += 1
                writing.set()

    writer = threading.Thread(target=write)
    writer.start()
    writing.wait()
    status = cli("backup", "b.tar.gz").status
    stop.set()
    writer.join()
    assert (status, restore().status) == (0, 0)

    halves = Warehouse(restore.home).query("FROM audit_log WHERE campaign = 'shops'").height
    assert (halves > 0, halves % 2) == (True, 0)
    with CrawlStore(pages_folder(restore.home)) as store:
        # Still in the writer's log when it was copied.
        assert store.record(f"shop.example/{halves // 2 - 1}").pages
    assert RunStore(restore.home).latest("shops").status == RunStatus.INTERRUPTED


def test_a_damaged_file_is_left_out_by_name(cli, restore, home, warehouse):
    warehouse.publish()
    (pages_folder(home) / "07.sqlite").write_bytes(b"x" * 5000)
    result = cli("backup", "b.tar.gz")
    assert (result.status, "07.sqlite, which is damaged" in result.err) == (0, True)
    assert restore().status == 0


def test_what_would_lose_data_is_refused(cli, home, warehouse):
    assert "holds no data" in cli("backup", "b.tar.gz").err
    warehouse.publish()
    assert "is in the data folder" in cli("backup", home.root / "b.tar.gz").err
    assert "a folder that exists" in cli("backup", "gone/b.tar.gz").err
    assert "there is no file" in cli("restore", "b.tar.gz").err
    cli("backup", "b.tar.gz")
    result = cli("restore", "b.tar.gz")
    assert (result.status, "is not empty" in result.err) == (2, True)


def test_a_backup_does_not_take_the_place_of_a_pipe(cli, warehouse, tmp_path):
    warehouse.publish()
    os.mkfifo(pipe := tmp_path / "pipe")
    assert (cli("backup", pipe).status, pipe.is_fifo()) == (2, True)


def archive(*names, version=1):
    manifest = json.dumps({"format": version, "made_at": "2026-01-01", "roots": []}).encode()
    with tarfile.open(fileobj=(made := io.BytesIO()), mode="w:gz") as tar:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.size = len(manifest)
            tar.addfile(entry, io.BytesIO(manifest))
    return made.getvalue()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param(b"name,city\n", "not a scrape-assets backup", id="another-file"),
        pytest.param(archive("notes.txt"), "not a scrape-assets backup", id="another-archive"),
        pytest.param(archive("backup.json", "token")[:-20], "damaged", id="cut-short"),
        pytest.param(archive("backup.json", "token")[:-8] + bytes(8), "damaged", id="checksum"),
        pytest.param(archive("backup.json", "../token"), "damaged", id="outside-the-folder"),
        pytest.param(archive("backup.json", version=99), "newer scrape-assets", id="newer"),
    ],
)
def test_a_bad_archive_restores_nothing(restore, tmp_path, content, expected):
    (tmp_path / "b.tar.gz").write_bytes(content)
    assert expected in restore().err
    assert [path.name for path in restore.home.root.iterdir()] == ["locks"]
