"""A preview imports only the first batch, so a refusal by it comes from counting."""

import io
import json

import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.files import length, limits, records, table
from scrape_assets.pipeline.listings.files.reader import open_listings, preview_file

LIMIT = 30
TOO_LONG = f"its length is over the limit of {LIMIT} rows"


@pytest.fixture(autouse=True)
def _low_limits(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", LIMIT)
    monkeypatch.setattr(limits, "COLUMNS", 20)
    monkeypatch.setattr(table, "FIRST_BATCH_ROWS", 2)
    monkeypatch.setattr(records, "FIRST_BATCH_ROWS", 2)


def text(head, row):
    return lambda names: head + "".join(row.replace("NAME", name) for name in names)


def shops(names):
    """Each with nested objects, and with empty records after it."""
    return [
        record
        for name in names
        for record in ({"name": name, "hours": [{"day": 1}, {"day": 2}]}, {}, {"name": None})
    ]


def features(names):
    empty = {"type": "Feature", "properties": {}, "geometry": None}
    return [each for name in names for each in ({**empty, "properties": {"name": name}}, empty)]


def workbook(names, blank=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Our shops"])
    book.active.append(["name", "city"])
    for name in names:
        book.active.append([name, "York"])
        book.active.append([blank, blank])
    book.save(file)
    return file.getvalue()


def parquet(names):
    file = io.BytesIO()
    pl.DataFrame({"name": names}).write_parquet(file)
    return file.getvalue()


FILES = {
    "csv": text("name,city\n", "NAME,York\n"),
    "csv-without-last-line-end": text("name,city", "\nNAME,York"),
    "one-column": text("name\n", "NAME, Ltd\n"),
    "tsv-crlf": text("name\tcity\r\n", "NAME\tYork\r\n"),
    "cr": text("name,city\r", "NAME,York\r"),
    "utf-16": lambda names: text("name;city\r\n", "NAME;Köln\r\n")(names).encode("utf-16"),
    "titles": text('sep=;\nOur shops\n\nname;"town\nor city"\n', "NAME;York\n"),
    "breaks-in-cells": text("name,notes\n", 'NAME,"a\nb,""c""\n\nd"\n'),
    "blank-rows": text("name,city\n", 'NAME,York\n\n , \n"",""\n","\n\u00a0\n'),
    "stray-quotes": text("name,notes\n", '"NAME" Ltd,"a"\n\n'),
    "addresses": text("", "https://NAME.example\n# a comment\n\n"),
    "addresses-in-a-line": text("", "NAME.example, "),
    "json": shops,
    "json-indented": lambda names: json.dumps(shops(names), indent=1),
    "json-nan": lambda names: [{"name": name, "rating": float("nan")} for name in names],
    "json-envelope": lambda names: {"links": [{"a": "b"}] * 40, "data": {"items": shops(names)}},
    "json-pages": lambda names: [shops(names[:9]), [], shops(names[9:])],
    "json-page-lines": lambda names: "\n".join(json.dumps({"results": shops([n])}) for n in names),
    "json-objects": text("", '{\n"name": "NAME"\n}\n'),
    "json-by-id": lambda names: {name: {"name": name} for name in names},
    "json-rows": lambda names: [["name", "city"], *([name, "York"] for name in names), ["", ""]],
    "json-addresses": lambda names: [*(f"{name}.example" for name in names), "", None],
    "json-lines": lambda names: "\n\n".join(map(json.dumps, shops(names))),
    "json-lines-crlf": text("", '{"name": "NAME"}\r\n \r\n'),
    "geojson": lambda names: {"type": "FeatureCollection", "features": features(names)},
    "xlsx": workbook,
    "xlsx-blank-strings": lambda names: workbook(names, blank=" "),
    "parquet": parquet,
}


def names(count):
    return [f"acme{number}" for number in range(count)]


@pytest.mark.parametrize("kind", FILES)
def test_a_file_at_the_limit_is_read(read, kind):
    assert len(read(FILES[kind](names(LIMIT)))) == LIMIT


@pytest.mark.parametrize("kind", FILES)
def test_one_row_more_is_refused_before_the_import(read, kind):
    with pytest.raises(InputError, match=rf"list\.dat: {TOO_LONG}"):
        preview_file(read.source(FILES[kind](names(LIMIT + 1))))


def test_a_file_that_cannot_be_counted_is_refused_by_the_import(read):
    fenced = f"```json\n{json.dumps(shops(names(LIMIT + 1)))}\n```"
    assert TOO_LONG in read.refusal(fenced)


def test_a_file_that_has_grown_is_counted_again(read):
    preview_file(read.source(FILES["csv"](names(LIMIT))))
    with pytest.raises(InputError, match=TOO_LONG):
        preview_file(read.source(FILES["csv"](names(LIMIT + 1))))


def test_the_command_refuses_it_before_a_run_starts(cli, home, tmp_path):
    (tmp_path / "long.csv").write_text(FILES["csv"](names(LIMIT + 1)))
    result = cli("run", "long.csv")
    assert (result.status, TOO_LONG in result.err) == (2, True)
    assert not (home.root / "dagster").exists()


CSV_PIECES = ["a", ",", '"', '""', "\n", "\n", "\r", " ", "\\", '","']
JSON_PIECES = [
    '{"name": "a"}',
    "{}",
    '{"a": null}',
    "\n",
    "\n",
    "\n",
    ",",
    "[",
    "]",
    '""',
    "1",
    " ",
]


@pytest.mark.parametrize(
    ("head", "pieces"),
    [("name,phone\n", CSV_PIECES), ("name\n", CSV_PIECES), ('{"name": "a"}\n' * 2, JSON_PIECES)],
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_no_count_is_above_the_imports(read, monkeypatch, head, pieces, data):
    source = read.source(head + "".join(data.draw(st.lists(st.sampled_from(pieces), max_size=25))))
    monkeypatch.setattr(limits, "ROWS", 1000)
    with open_listings(source) as file:
        rows = sum(frame.height + len(rejected) for frame, rejected in file.batches())
    monkeypatch.setattr(limits, "ROWS", rows)
    length._passed.clear()
    with open_listings(source) as file:
        assert sum(frame.height + len(rejected) for frame, rejected in file.batches()) == rows
