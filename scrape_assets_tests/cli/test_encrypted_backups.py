"""Backups with a passphrase, checked against rage, another implementation of age."""

import io
import os
import tarfile

import pytest
from pyrage import passphrase as rage

from scrape_assets.cli.passphrase import passphrase_from
from scrape_assets.core.errors import InputError
from scrape_assets.core.home import Home
from scrape_assets.operations import backup
from scrape_assets_tests.keyboard import WORDS, typed

# Several of age's chunks of 64 KiB.
EXPORT = b"owner@alder.example," + os.urandom(200_000)


@pytest.fixture
def folder(home, warehouse, tmp_path):
    warehouse.publish()
    (home.folder("exports", "shops") / "shops.csv").write_bytes(EXPORT)
    (tmp_path / "words").write_text(f"{WORDS}\n", "utf-8")
    (tmp_path / "away").mkdir()


@pytest.fixture
def restored(tmp_path):
    return Home(tmp_path / "restored")


@pytest.fixture
def restore(cli, folder, restored, monkeypatch):
    def call(*arguments):
        monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(restored.root))
        return cli("restore", *arguments)

    return call


def export_in(home):
    return (home.root / "exports/shops/shops.csv").read_bytes()


def test_rage_opens_a_backup_and_nothing_plain_leaves_the_folder(
    cli, folder, home, tmp_path, monkeypatch
):
    add, seen_away = backup._add, set()

    def watch(*arguments):
        add(*arguments)
        seen_away.update(path.stat().st_size for path in (tmp_path / "away").rglob("*"))

    monkeypatch.setattr(backup, "_add", watch)
    result = cli("backup", "away/b.tar.gz", "--passphrase-file", "words")
    assert (result.status, result.err, seen_away) == (0, "", {0})
    plain = rage.decrypt((tmp_path / "away/b.tar.gz").read_bytes(), WORDS)
    with tarfile.open(fileobj=io.BytesIO(plain)) as archive:
        assert archive.extractfile("exports/shops/shops.csv").read() == EXPORT
    assert not home.backup_snapshot.exists()


def test_only_the_whole_file_and_its_passphrase_restore(cli, restore, restored, tmp_path):
    assert "not encrypted" in cli("backup", "b.tar.gz").err
    whole = rage.encrypt((tmp_path / "b.tar.gz").read_bytes(), WORDS)
    (tmp_path / "other").write_text("other words")
    for content, options, expected in (
        (whole, [], "give --passphrase-file"),
        (whole, ["--passphrase-file", "other"], "incorrect passphrase"),
        (whole[:-1], ["--passphrase-file", "words"], "damaged or cut short"),
        (whole[:40], ["--passphrase-file", "words"], "damaged or cut short"),
    ):
        (tmp_path / "b.age").write_bytes(content)
        result = restore("b.age", *options)
        assert (result.status, expected in result.err) == (2, True), result.err
        assert {path.name for path in restored.root.glob("*")} <= {"locks"}
    (tmp_path / "b.age").write_bytes(whole)
    assert restore("b.age", "--passphrase-file", "words").status == 0
    assert export_in(restored) == EXPORT


@pytest.mark.parametrize("arguments", [["b.age"], ["b.tar.gz", "--passphrase"]])
def test_a_backup_that_should_be_encrypted_is_never_written_plain(cli, folder, tmp_path, arguments):
    assert "give --passphrase-file" in cli("backup", *arguments).err
    assert not (tmp_path / arguments[0]).exists()


def test_a_terminal_asks_without_showing_it(folder, restored, monkeypatch):
    shown = typed(2, "backup", "b.age")
    monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(restored.root))
    shown += typed(1, "restore", "b.age")
    assert ("Pferde" in shown, export_in(restored)) == (False, EXPORT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["", " \r\n", "\n\n"])
def test_a_passphrase_file_is_read_as_editors_save_it(tmp_path, encoding, ending):
    (tmp_path / "words").write_bytes((WORDS + ending).encode(encoding))
    assert passphrase_from(tmp_path / "words", confirm=True) == WORDS


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b"", "on one line"), (b"one\ntwo\n", "on one line"), (WORDS.encode("cp1252"), "as UTF-8")],
)
def test_a_doubtful_passphrase_file_is_refused(tmp_path, content, expected):
    (tmp_path / "words").write_bytes(content)
    with pytest.raises(InputError, match=expected):
        passphrase_from(tmp_path / "words", confirm=True)


def test_forget_removes_the_copy_that_a_killed_backup_left(cli, folder, home):
    home.backup_snapshot.write_bytes(EXPORT)
    assert cli("forget", "owner@alder.example").status == 0
    assert not home.backup_snapshot.exists()
