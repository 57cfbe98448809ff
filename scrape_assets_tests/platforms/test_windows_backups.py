"""Backing up and restoring under Windows' rules."""

import io
import tarfile
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.core.files import replacing
from scrape_assets.core.home import Home
from scrape_assets.operations.backup import restore_backup, write_backup
from scrape_assets.pipeline.exports.files import exports_lock

pytestmark = pytest.mark.usefixtures("windows")


@pytest.fixture
def archive(warehouse, tmp_path):
    warehouse.publish()
    write_backup(warehouse.home, path := tmp_path / "all.tar.gz", None)
    return path


def test_a_restore_clears_the_read_only_copy_that_a_killed_one_left(archive, tmp_path):
    home = Home(tmp_path / "restored")
    (home.folder(".restoring-killed") / "leads.duckdb").touch(mode=0o444)
    restore_backup(archive, home, None)
    assert (home.published.exists(), list(home.root.glob(".restoring-*"))) == (True, [])


def test_a_name_with_a_drive_is_refused(archive, tmp_path):
    with tarfile.open(archive) as good, tarfile.open(tmp_path / "bad.tar.gz", "w:gz") as bad:
        for entry in good:
            bad.addfile(entry, good.extractfile(entry))
        bad.addfile(tarfile.TarInfo("D:/elsewhere.txt"), io.BytesIO())
    with pytest.raises(InputError, match="not a scrape-assets backup"):
        restore_backup(tmp_path / "bad.tar.gz", Home(tmp_path / "restored"), None)


def test_a_run_waits_for_an_export_that_is_being_backed_up(archive, home, monkeypatch):
    (export := home.folder("exports", "shops") / "shops.csv").write_text("old")
    add, runs = tarfile.TarFile.addfile, []

    def write_as_a_run():
        with exports_lock(home), replacing(export) as draft:
            draft.write_text("new")

    def add_slowly(tar, entry, file):
        if entry.name.endswith(export.name):
            runs.append(pool.submit(write_as_a_run))
            wait(runs, timeout=1)
        add(tar, entry, file)

    monkeypatch.setattr(tarfile.TarFile, "addfile", add_slowly)
    with ThreadPoolExecutor(1) as pool:
        write_backup(home, archive, None)
    assert (runs[0].exception(), export.read_text()) == (None, "new")
