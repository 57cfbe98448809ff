import gzip
import json
import sqlite3
from contextlib import closing

import openpyxl
import polars as pl
import pytest

from scrape_assets.core.errors import StoreError
from scrape_assets.pipeline.erasure import in_files
from scrape_assets.pipeline.erasure.in_folders import erase_files, files_with
from scrape_assets.suppression.contacts import blocklist_of, parse_contact
from scrape_assets_tests.data_folder_search import places_holding

JANE = "jane@acme.example"
CONTACTS = blocklist_of(map(parse_contact, [JANE, "+12025550188", "gone.example"]))
TRACES = (f",{JANE}", f'"{JANE}', f" {JANE}", f">{JANE}", f":{JANE}", "2025550188", "gone.example")


@pytest.fixture
def erased(home):
    """Erases the data folder, in which `path` must be the one file that holds a contact."""

    def erase(path):
        assert files_with(home, CONTACTS) == [path]
        assert erase_files(home, CONTACTS, [], []).changed == [path]
        assert files_with(home, CONTACTS) == []
        assert not places_holding(home.root, *TRACES)
        return path

    return erase


@pytest.mark.parametrize("codec", ["utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"])
def test_a_csv_loses_only_the_contacts_whatever_its_encoding(home, erased, codec, monkeypatch):
    monkeypatch.setattr(in_files, "_BLOCK_CHARACTERS", 20)
    text = 'name,email,phone,site\r\nCafé,{},"{}",{}\r\nBo,mary.{},ask {} first,\r\n'
    path = home.folder("uploads", "1") / "shops.csv"
    full = text.format(JANE, "(202) 555-0188", "https://gone.example/a", JANE, JANE)
    path.write_bytes(full.encode(codec))
    path.chmod(0o600)
    assert erased(path).read_bytes() == text.format("", "", "", JANE, "[forgotten]").encode(codec)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1251"])
@pytest.mark.parametrize(
    "start", ["Имя", "name", "\ufeff\ud83d"], ids=["other", "ascii", "damaged"]
)
def test_every_other_byte_stays_however_the_file_starts(home, erased, codec, start):
    def saved(email):
        errors = "replace" if codec == "cp1251" else "surrogatepass"
        return f"{start},email\nКафе,{email}\n".encode(codec, errors)

    path = home.folder("uploads") / "shops.csv"
    path.write_bytes(saved(JANE))
    assert erased(path).read_bytes() == saved("")


@pytest.mark.parametrize("indent", [None, 2])
def test_json_stays_valid_even_packed(home, erased, indent):
    rows = [
        {"email": JANE, "phone": 2025550188, "note": f"é\n{JANE}", "n": 5},
        {"email": "bo@b.example"},
    ]
    path = home.folder("uploads") / "shops.json.gz"
    path.write_bytes(gzip.compress(json.dumps(rows, indent=indent).encode()))
    assert json.loads(gzip.decompress(erased(path).read_bytes())) == [
        {"email": None, "phone": None, "note": "é\n[forgotten]", "n": 5},
        rows[1],
    ]


def test_a_log_that_only_looks_like_json_is_still_erased(home, erased):
    path = home.folder("logs") / "ui.log"
    path.write_text(f'[10:00] wrote to {JANE} and "x\\q {JANE}"\n[10:01] done\n')
    assert erased(path).read_text() == (
        '[10:00] wrote to [forgotten] and "x\\q [forgotten]"\n[10:01] done\n'
    )


def test_a_workbook_loses_the_contact_from_cells_and_links(home, erased):
    book, path = openpyxl.Workbook(), home.folder("uploads") / "shops.xlsx"
    book.active.append(["Acme", JANE, 2025550188, "Oak & Ash at gone.example", f"mary.{JANE}"])
    book.active["A1"].hyperlink = f"mailto:{JANE}"
    book.save(path)
    (row,) = openpyxl.load_workbook(erased(path)).active.values
    assert [cell or None for cell in row] == [
        "Acme",
        None,
        None,
        "Oak & [forgotten]",
        f"mary.{JANE}",
    ]


def test_parquet_keeps_its_types_and_nesting(home, erased):
    path = home.folder("uploads") / "places.parquet"
    place = {"emails": [JANE, "bo@b.example"], "more": {"phone": 2025550188, "n": 1}, "wkb": b"\1"}
    pl.DataFrame([place]).write_parquet(path)
    assert pl.read_parquet(erased(path)).to_dicts() == [
        {"emails": ["bo@b.example"], "more": {"phone": None, "n": 1}, "wkb": b"\1"}
    ]


def notes_database(path):
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF; CREATE TABLE notes (text);"
        f"INSERT INTO notes VALUES ('to {JANE}'), ('kept'), (7), ('deleted {JANE}');"
        "DELETE FROM notes WHERE rowid = 4"
    )
    return database


@pytest.mark.parametrize(
    ("folder", "left"), [("dagster", ["to [forgotten]", "kept", 7]), ("cache", ["kept", 7])]
)
def test_a_database_in_use_is_erased_down_to_its_log_and_free_pages(home, erased, folder, left):
    path = home.folder(folder) / "notes.db"
    with closing(notes_database(path)) as database:
        erased(path)
        assert [text for (text,) in database.execute("SELECT * FROM notes")] == left


def test_a_reader_that_pins_the_log_makes_the_erasure_fail_aloud(home, monkeypatch):
    monkeypatch.setattr("scrape_assets.core.sqlite._BUSY_SECONDS", 0.05)
    with closing(notes_database(home.folder("dagster") / "notes.db")) as database:
        database.execute("BEGIN").execute("SELECT * FROM notes").fetchall()
        with pytest.raises(StoreError, match="while another program reads it"):
            erase_files(home, CONTACTS, [], [])


def test_caches_and_drafts_go_and_what_cannot_be_changed_is_named(home):
    files = {
        "cache/reply.json": f'["{JANE}"]'.encode(),
        "cache/damaged.gz": b"\x1f\x8b cut short",
        "exports/shops/.shops.xlsx.partial": b"PK\x03\x04 cut short",
        "cache/other.json": b'["bo@b.example"]',
        "cache/extraction/busy/emails.jsonl": f'["{JANE}"]'.encode(),
        "campaigns/shops.yaml": b"social_hosts: [gone.example]",
        "notes.txt": JANE.encode(),
        "uploads/mine.db": b"not a database at all",
        "uploads/old.xls": b"\xd0\xcf\x11\xe0",
    }
    for name, content in files.items():
        (home.folder(name.rpartition("/")[0]) / name.rpartition("/")[2]).write_bytes(content)
    result = erase_files(home, CONTACTS, [], ["busy"])
    left = {name: path.read_bytes() for name in files if (path := home.root / name).exists()}
    assert left == dict(list(files.items())[3:])
    assert [path.name for path in result.to_check] == ["mine.db", "old.xls", "shops.yaml"]
