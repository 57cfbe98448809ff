from io import BytesIO

import openpyxl
import pytest

from scrape_assets.pipeline.listings.files.outline import outline_file


def workbook(sheets):
    book, file = openpyxl.Workbook(write_only=True), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def outline(read):
    def of(content, **overrides):
        return outline_file(read.source(content).model_copy(update=overrides), None)

    return of


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("Who,Ring\nTansy,1\n", id="csv"),
        pytest.param("Our list;\n\nWho;Ring\nTansy;1\n", id="title"),
        pytest.param('[{"Who": "Tansy", "Ring": 1}]', id="objects"),
        pytest.param('[["Who", "Ring"], ["Tansy", 1]]', id="lists"),
        pytest.param(workbook({"A": [["Our list"], ["Who", "Ring"], ["Tansy", 1]]}), id="xlsx"),
    ],
)
def test_unknown_headings_are_offered_and_can_be_chosen(outline, content):
    for columns in ({}, {"city": "Ring"}, {"name": "Gone"}):
        found = outline(content, columns=columns)
        assert (found.preview, found.headers) == (None, ["Who", "Ring"])
        assert found.cells == [["Tansy", "1"]]
    chosen = outline(content, columns={"name": "Who"})
    assert (chosen.problem, chosen.headers) == (None, ["Who", "Ring"])
    assert [row["name"] for row in chosen.preview.rows] == ["Tansy"]


def test_the_problem_names_the_headings_that_are_offered(outline):
    found = outline("Our list\nWho,Ring\nTansy,1\nOak,1,2\n")
    assert found.headers[:2] == ["Who", "Ring"]
    assert "(found 'Who', 'Ring')" in found.problem


@pytest.mark.parametrize(("heading", "mapping"), [("Name", {"city": "Town"}), ("Who", {})])
def test_either_of_two_like_headings_can_be_the_name(outline, heading, mapping):
    content = f"{heading},{heading},Town\nJo,Tansy,Eastmere\n"
    found = outline(content)
    assert (found.preview, found.mapping) == (None, mapping)
    chosen = [outline(content, columns={"name": header}) for header in found.headers[:2]]
    assert [each.preview.rows[0]["name"] for each in chosen] == ["Jo", "Tansy"]


@pytest.mark.parametrize("headings", [["Name", "City"], ["Who", "Ring"]])
def test_a_sheet_is_asked_for_before_its_columns(outline, headings):
    content = workbook({name: [headings, [name, "x"]] for name in ("North", "South")})
    found = outline(content)
    assert (found.sheets, found.headers) == (["North", "South"], [])
    assert "several sheets" in found.problem
    assert outline(content, sheet="South").cells == [["South", "x"]]


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7", b"PK\x03\x04 cut short"])
def test_a_file_without_a_table_has_only_its_problem(outline, content):
    found = outline(content)
    assert (bool(found.problem), found.sheets, found.headers) == (True, [], [])


def test_the_rows_that_would_be_rejected_are_counted_and_the_first_shown(outline):
    rows = "Tansy,\n" * 200 + ",soon\nOak,1,2\n" * 6
    preview = outline(f"Name,Phone\n{rows}").preview
    assert (preview.rows_checked, preview.rejected_count, len(preview.rejected)) == (212, 12, 10)
    assert [(each.line, each.reason[:11], each.content) for each in preview.rejected[:2]] == [
        (202, "no name, an", "soon"),
        (203, "has 3 cells", "Oak · 1 · 2"),
    ]
