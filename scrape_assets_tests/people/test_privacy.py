import re
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import openpyxl
import polars as pl
import pytest
import xlsxwriter
import zstandard

from scrape_assets.core.errors import InputError
from scrape_assets.core.sqlite import connect
from scrape_assets.operations.uploads import Uploads
from scrape_assets.pipeline.erasure import in_files
from scrape_assets.pipeline.erasure.retention import campaigns_due, expire
from scrape_assets.service import privacy
from scrape_assets.service.evidence import lead_evidence
from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets_tests.people.conftest import card

MARTA = "marta@okapi.example"


def named(user, value):
    return privacy.read_contacts(user.warehouse, [value], with_people=True).contacts


def holders(user, word):
    """The tables, stored pages and files of the data folder that hold a word."""
    root = user.store.home.root
    texts = {
        each.name: user.warehouse.query(f"FROM {each.name}").write_json() for each in ALL_TABLES
    }
    for path in (root / "crawl" / "pages").glob("*.sqlite"):
        with connect(path) as pages:
            for url, packed, reading in pages.execute("SELECT url, packed, reading FROM copies"):
                parts = filter(None, (packed, reading and reading[16:]))
                texts[url] = b"".join(map(zstandard.decompress, parts)).decode()
    for path in (each for name in ("exports", "uploads") for each in (root / name).rglob("*.*")):
        if path.suffix == ".parquet":
            texts[path.name] = pl.read_parquet(path).write_json()
        elif is_zipfile(path):
            with ZipFile(path) as book:
                texts[path.name] = b"".join(map(book.read, book.namelist())).decode()
        else:
            texts[path.name] = path.read_text()
    return sorted(name for name, text in texts.items() if word in text)


def export_every_format(user):
    folder = user.store.home.folder("exports", "co")
    for ending in ("csv", "xlsx", "json", "jsonl", "parquet"):
        user.export(to=folder / f"mine.{ending}", per_person=True)


@pytest.mark.parametrize(("value", "surname"), [(MARTA, "Velloso"), ("Clara Wexmoor", "Wexmoor")])
def test_a_forgotten_person_is_nowhere_and_does_not_come_back(user, okapi, value, surname):
    user.run(okapi)
    export_every_format(user)
    assert len(holders(user, surname)) >= 8

    privacy.forget(user.store, named(user, value))
    assert holders(user, surname) == []
    assert len(holders(user, "Tarrow")) >= 8

    (lead,) = user.run(okapi, refresh=True)
    assert holders(user, surname) == []
    assert (lead["email"], lead["platform"]) == ("info@okapi.example", "wordpress")


def test_a_person_stays_forgotten_when_the_site_drops_their_address(user, okapi, web):
    user.run(okapi)
    privacy.forget(user.store, named(user, MARTA))
    web.add("okapi.example", {"/": "<title>Okapi Books</title>" + card("Marta Velloso", "Owner")})

    assert user.run(okapi, refresh=True)[0]["contact_name"] is None
    assert holders(user, "Velloso") == []


def test_an_address_forgotten_beforehand_keeps_its_person_out(user, okapi):
    privacy.forget(user.store, named(user, MARTA))

    assert user.run(okapi)[0]["contact_name"] is None
    assert holders(user, "Velloso") == []


def test_a_namesake_elsewhere_is_left_alone(user, okapi, web):
    page = "<title>Zephyr Shoes</title>" + card("Marta Velloso", "Owner")
    user.run(okapi, {"name": "Zephyr Shoes", "website": web.add("zephyr.example", {"/": page})})
    with pytest.raises(InputError, match="several businesses have a Marta Velloso"):
        named(user, "Marta Velloso")

    privacy.forget(user.store, named(user, MARTA))

    assert [lead["contact_name"] for lead in user.run(refresh=True)] == [None, "Marta Velloso"]


def test_a_files_person_is_erased_from_its_upload(user):
    content = (
        b"Company,Address,First name,Last name,Email\r\n"
        b"Zephyr,9 Ridge Ave,Sam,Orrin,sam@zephyr.example\r\n"
        b"Zephyr,9 Ridge Ave,Sam,Tarrow,st@zephyr.example\r\n"
    )
    upload = Uploads(user.store.home).add("list.csv", BytesIO(content))
    user.run(file=upload, offline=True)

    privacy.forget(user.store, named(user, "sam@zephyr.example"))

    assert holders(user, "Orrin") == []
    assert user.lead("Zephyr")["contact_name"] == "Sam Tarrow"
    assert user.run(file=upload, offline=True)[0]["contact_name"] == "Sam Tarrow"


def with_shared_strings(rows, prefix):
    """A workbook as Excel saves it: each text is stored once, and the cells have its number."""
    saved, copy = BytesIO(), BytesIO()
    with xlsxwriter.Workbook(saved, {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    with ZipFile(saved) as old, ZipFile(copy, "w") as new:
        assert b"Velloso" in old.read("xl/sharedStrings.xml")
        for name in old.namelist():
            text = old.read(name).decode()
            if re.search("sharedStrings|worksheets/", name):
                in_two_fonts = "<r><t>Mar</t></r><r><t>ta</t></r>"
                text = text.replace("<t>Marta</t>", in_two_fonts)
                text = re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}:", text) if prefix else text
                text = text.replace("xmlns=", f"xmlns:{prefix}=") if prefix else text
            new.writestr(name, text)
    return BytesIO(copy.getvalue())


@pytest.mark.parametrize(
    ("headers", "hers", "others", "gone", "prefix"),
    [
        (["First name", "Last name"], ["Marta", "Velloso"], ["Rui", "Velloso"], "Marta", ""),
        (["First name", "Last name"], ["Marta", "Velloso"], ["Marta", "Orrin"], "Velloso", "x"),
        (["Contact name"], ["Marta Velloso"], ["Marta Velloso"], None, ""),
    ],
)
def test_a_workbook_loses_a_name_in_its_persons_rows_alone(
    user, monkeypatch, headers, hers, others, gone, prefix
):
    monkeypatch.setattr(in_files, "_BLOCK_CHARACTERS", 50)
    rows = [
        ("Company", "Website", *headers),
        ("Zephyr Shoes", "https://zephyr.example", *others),
        ("Okapi Books", "okapi.example" if prefix else "https://okapi.example", *hers),
    ]
    upload = Uploads(user.store.home).add("list.xlsx", with_shared_strings(rows, prefix))
    user.run(file=upload, offline=True)
    contacts = named(user, "Marta Velloso at okapi.example")
    assert privacy.look_up(user.warehouse, contacts[0]).files == [upload]

    privacy.forget(user.store, contacts)

    left = list(openpyxl.load_workbook(upload).active.values)
    assert left == [*rows[:2], (*rows[2][:2], *[None] * len(hers))]
    assert not (gone and holders(user, gone))
    names = [lead["contact_name"] for lead in user.run(file=upload, offline=True)]
    assert names == [None, " ".join(others)]


@pytest.mark.parametrize("value", [MARTA, "Marta Velloso"])
def test_lookup_shows_the_person_and_every_page_that_names_them(user, okapi, value):
    user.run(okapi)

    held = privacy.look_up(user.warehouse, named(user, value)[0])

    assert held.rows["lead_people"]["name"].to_list() == ["Marta Velloso"]
    assert held.pages == [okapi["website"], okapi["website"] + "team"]


def test_the_people_of_a_business_that_has_opted_out_are_withheld(user, okapi):
    (lead,) = user.run(okapi)

    privacy.suppress(user.warehouse, named(user, MARTA))

    evidence = lead_evidence(user.store, "co", lead["lead_id"])
    assert "Velloso" not in evidence.lead.model_dump_json()
    assert (evidence.people, user.exported(per_person=True)) == ([], [])


def test_people_expire_with_their_page(user, okapi):
    user.run(okapi)
    with user.warehouse.transaction() as session:
        session.execute("UPDATE site_people SET fetched_at = fetched_at - INTERVAL 800 DAY")
    older_than = datetime.now(UTC) - timedelta(days=730)

    assert campaigns_due(user.warehouse, older_than) == ["co"]
    expire(user.warehouse, "co", older_than)

    assert user.lead("Okapi Books")["contact_name"] is None
    assert user.warehouse.query("FROM lead_people").is_empty()


@pytest.mark.parametrize("name", ["list.csv", "list.xlsx"])
def test_colleagues_keep_the_half_of_a_name_that_they_share(user, name):
    people = [("Marta", "Velloso"), ("Rui", "Velloso"), ("Marta", "Orrin")]
    rows = [
        ("Company", "Website", "First name", "Last name"),
        *(("Okapi Books", "https://okapi.example", *person) for person in people),
    ]
    text = BytesIO("\n".join(map(",".join, rows)).encode())
    upload = Uploads(user.store.home).add(
        name, text if name.endswith("csv") else with_shared_strings(rows, "")
    )
    user.run(file=upload, offline=True)

    privacy.forget(user.store, named(user, "Marta Velloso"))

    if name.endswith("csv"):
        left = [tuple(line.split(",")) for line in upload.read_text("utf-8").splitlines()]
    else:
        left = list(openpyxl.load_workbook(upload).active.values)
    assert [row[2:] for row in left[1:] if any(row[2:])] == people[1:]
