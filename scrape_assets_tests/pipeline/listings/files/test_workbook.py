import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from scrape_assets.pipeline.listings.files import limits

LIST = [["name", "city"], ["Acme", "York"]]


def workbook(fill=None, **sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if fill:
            fill(book, sheet)
    return buffer.getvalue()


def test_cells_are_read_as_they_are_shown(read):
    def fill(book, sheet):
        def shown(code):
            return book.add_format({"num_format": code})

        sheet.write_rich_string("A2", "Ac", book.add_format({"bold": True}), "me")
        sheet.write_number("B2", 2134, shown("00000"))
        sheet.write_number("C2", 441633000000, shown("0.00E+00"))
        sheet.write_url("D2", "https://acme.example/", string="Visit")
        sheet.write_formula("E2", '=HYPERLINK("mailto:a@acme.example","Write")', value="Write")
        sheet.write_datetime("F2", datetime.fromisoformat("2024-05-03"), shown("dd/mm/yy"))
        sheet.write_number("G2", 0.07, shown("0%"))
        sheet.write_boolean("H2", True)
        sheet.write_number("I2", 0.1 + 0.2)

    header = ["name", "zip", "phone", "website", "email", "Met", "Share", "closed"]
    [row] = read(workbook(fill, Leads=[header]))
    assert (row["name"], row["postcode"], row["closed"]) == ("Acme", "02134", True)
    assert (row["website"], row["email"]) == ("https://acme.example/", "a@acme.example")
    assert row["warnings"] == ["phone damaged by a spreadsheet"]
    carried = {"Met": "2024-05-03", "Share": "7%", "column 9": "0.3"}
    assert row["extra"] == {**carried, "phone_as_given": "4.41633E+11"}


def test_the_list_is_found_among_other_sheets(read):
    sheets = {"Cover": [["Company"], ["Us"]], "Blank": [], "Leads": LIST, "Old": LIST}
    assert read.values("name", workbook(lambda book, sheet: sheet.hide(), **sheets)) == ["Acme"]


def test_two_lists_need_a_choice(read):
    content = workbook(North=LIST, South=[LIST[0], ["Bee", "Bath"]])
    assert "('North', 'South'). Choose one with --sheet" in read.refusal(content)
    assert read.values("name", content, sheet="south") == ["Bee"]
    assert "has no sheet 'East'" in read.refusal(content, sheet="East")


def test_sheets_without_a_header(read):
    assert read.values("site", workbook(A=[["a.example"], ["b.example"]])) == [
        "a.example",
        "b.example",
    ]
    assert read.values("name", workbook(A=[["x", "Acme"]]), columns={"name": "2"}) == ["Acme"]
    assert "no column is headed as" in read.refusal(workbook(A=[["x", "Acme"]]))
    assert "is empty" in read.refusal(workbook(A=[]))


def test_a_far_off_cell_costs_nothing(read):
    content = workbook(lambda book, sheet: sheet.write("B1048576", "Hull"), A=LIST)
    assert [row.line for row in read.rejected(content)] == [1_048_576]
    wide = workbook(lambda book, sheet: sheet.write("XFD9", "x"), A=LIST)
    assert "line 9: the row is over the limit of 5,000 columns" in read.refusal(wide)


@pytest.mark.parametrize(
    ("limit", "cause"), [("UNPACKED_BYTES", "unpacked"), ("ROW_CHARS", "markup")]
)
def test_a_workbook_past_a_limit_is_refused(read, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 20_000)
    assert cause in read.refusal(workbook(A=[*LIST, [n / 7 for n in range(4000)]]))


def test_another_archive_is_refused(read):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("list.csv", "name\nAcme\n")
    assert "not an XLSX workbook" in read.refusal(buffer.getvalue())
    assert "damaged" in read.refusal(workbook(A=LIST)[:900])
