"""A user's workbook comes back with only our cells added."""

import re
from zipfile import ZipFile

import openpyxl
import pytest
from lxml import etree
from xlsxwriter import Workbook

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.enrichment.own_sheet import Additions
from scrape_assets.pipeline.enrichment.writing import write_workbook
from scrape_assets.pipeline.listings.files.grid import read_grid

SHEET = "xl/worksheets/sheet2.xml"
BOOK = "xl/workbook.xml"
ROWS = [["Okapi Books", None, "okapi.example"], ["Zephyr Shoes", None, "zephyr.example"]]


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def filled(path, added, **options):
    out = path.with_name("out.xlsx")
    with out.open("wb") as file:
        write_workbook(file, read_grid(FileSource(file=path, **options), None), added, path)
    return out


def values(path):
    return [cells for _, cells in read_grid(FileSource(file=path), None).rows]


@pytest.fixture
def mine(tmp_path):
    with Workbook(path := tmp_path / "mine.xlsx") as book:
        book.add_worksheet("Notes").write_formula("A1", "=Shops!D2", None, 42)
        sheet = book.add_worksheet("Shops")
        for line, cells in enumerate([["Company", "Email", "Website", "Sum"], *ROWS]):
            sheet.write_row(line, 0, cells)
        sheet.write_formula("D2", "=6*7", None, 42)
        sheet.write_blank("B2", None, book.add_format({"bold": True}))
        sheet.insert_textbox("H2", "Call on Mondays")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Shops!$D$2:$D$3"})
        sheet.insert_chart("H12", chart)
    return path


def rewrite(path, pattern, replacement, part=SHEET):
    content = parts(path)
    content[part], count = re.subn(pattern, replacement, content[part])
    assert count
    with ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)


ADDED = Additions(
    {4: "title"}, [{}, {1: "a@okapi.example", 4: "<b> & _x0041_"}, {1: "b@zephyr.example", 4: ""}]
)
FILLED = [
    ["Company", "Email", "Website", "Sum", "title"],
    ["Okapi Books", "a@okapi.example", "okapi.example", "42", "<b> & _x0041_"],
    ["Zephyr Shoes", "b@zephyr.example", "zephyr.example"],
]


def test_pictures_charts_and_the_values_of_formulas_are_kept(mine):
    rewrite(mine, rb' fullCalcOnLoad="1"', b"", BOOK)

    out = filled(mine, ADDED)

    edited = {SHEET: b"", BOOK: b""}
    assert parts(out) | edited == parts(mine) | edited
    assert b'fullCalcOnLoad="1"' in parts(out)[BOOK]
    assert values(out) == FILLED
    sheet = openpyxl.load_workbook(out)["Shops"]
    assert (sheet["D2"].value, sheet["B2"].font.bold) == ("=6*7", True)
    root = etree.fromstring(parts(out)[SHEET])
    assert root.find("{*}dimension").get("ref") == "A1:E3"
    assert root.find(".//{*}row").get("spans") == "1:5"
    assert [cell.get("r") for cell in root.findall(".//{*}row")[2]] == ["A3", "B3", "C3"]
    assert root.find("{*}drawing") is not None


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        pytest.param(rb' (r="(\d|[A-D][12]|A3)"|spans="1:4")|<dimension[^>]*>', b"", id="terse"),
        pytest.param(
            rb"(</?|xmlns(?==))(\w*)",
            lambda m: b"xmlns:x" if m[1] == b"xmlns" else m[1] + b"x:" * bool(m[2]) + m[2],
            id="prefixed",
        ),
    ],
)
def test_other_programs_markup_is_filled_alike(mine, pattern, replacement):
    rewrite(mine, pattern, replacement)
    assert values(filled(mine, ADDED)) == FILLED


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (rb'<c r="B2"[^>]*>', b'<c r="B2" t="str"><f>""</f><v></v></c>'),
        (rb"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="A2:B2"/></mergeCells>'),
        (rb'(<c r="A2".*?>)(<v>)', rb'\1<f t="array" ref="A2:B2">Notes!A5:B5</f>\2'),
    ],
    ids=["formula", "merged", "spilled"],
)
def test_a_cell_that_only_looks_empty_is_left(mine, pattern, replacement):
    rewrite(mine, pattern, replacement)
    assert [row[1] for row in values(filled(mine, ADDED))] == ["Email", "", "b@zephyr.example"]


def test_our_cell_is_emptied_when_it_no_longer_holds(mine):
    again = filled(mine, ADDED).replace(mine)
    assert values(filled(again, Additions({}, [{}, {4: ""}, {}])))[1] == FILLED[1][:4]


def bare_list(path, first, formula=None):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        for line, (name, _, site) in enumerate(ROWS, first):
            sheet.write(line, 0, name)
            sheet.write_url(line, 1, f"https://{site}/", string=site)
        if formula:
            book.add_worksheet().write_formula("A1", formula)
    added = Additions({2: "email"}, [{2: "a@okapi.example"}, {}])
    return filled(path, added, columns={"name": "1", "website": "2"}, sheet="Sheet1")


@pytest.mark.parametrize(("first", "formula", "line"), [(0, None, 2), (2, "=Sheet1!A3", 3)])
def test_a_list_without_a_header_gets_one_above_it(tmp_path, first, formula, line):
    sheet = openpyxl.load_workbook(bare_list(tmp_path / "bare.xlsx", first, formula)).active

    assert [cell.value for cell in sheet[line - 1]] == [None, None, "email"]
    name, site, email = sheet[line]
    assert (name.value, email.value) == ("Okapi Books", "a@okapi.example")
    assert site.hyperlink.target == "https://okapi.example/"


def test_rows_are_not_moved_from_under_a_formula(tmp_path):
    with pytest.raises(InputError, match="insert an empty row above the list"):
        bare_list(tmp_path / "bare.xlsx", 0, "=Sheet1!A1")


def test_a_workbook_with_macros_becomes_a_plain_one(tmp_path):
    (macros := tmp_path / "vbaProject.bin").write_bytes(b"macros")
    with Workbook(path := tmp_path / "mine.xlsm") as book:
        book.add_worksheet().write_row(0, 0, ["Company", "Website"])
        book.add_vba_project(macros)

    found = parts(filled(path, Additions({2: "email"}, [{}])))

    assert "xl/vbaProject.bin" not in found
    assert not re.search(rb"vbaProject\.bin|macroEnabled", b"".join(found.values()))


def test_a_text_file_becomes_a_workbook_of_texts(tmp_path):
    (path := tmp_path / "mine.csv").write_text("Company,Phone\n<r>Okapi\x1b</r>,007\n")

    found = values(filled(path, Additions({2: "title"}, [{}, {2: "=1+1"}])))

    assert found == [["Company", "Phone", "title"], ["<r>Okapi\x1b</r>", "007", "=1+1"]]
