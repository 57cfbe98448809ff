"""A file as people save it gives the same listings as a clean one."""

import csv
import io
import json
import random
from contextlib import suppress

import openpyxl
import polars as pl
import pytest

from scrape_assets.core.errors import InputError

HEADER = ["Company Name", "Street Address", "ZIP", "Country", "Phone Number", "Rating", "Notes"]
ROWS = [
    ["Café Müller; Söhne", "Hauptstraße 5", "01067", "DE", "0351 4123456", 4.5, "a|b"],
    ['The "Wonky" Spoon, Cafe', "7 Lime Walk\nUpper floor", "02134", "US", "6175550140", 3.9, ""],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
AS_NUMBERS = [
    [*row[:2], int(row[2]), row[3], int(row[4].replace(" ", "")), *row[5:]] for row in ROWS
]


def text(rows=(HEADER, *ROWS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def workbook(rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(buffer)
    return buffer.getvalue()


def parquet():
    buffer = io.BytesIO()
    pl.DataFrame(RECORDS).write_parquet(buffer)
    return buffer.getvalue()


TITLED = [
    ["Firms, by name"],
    [],
    ["Company", "Acme Research"],
    HEADER,
    [],
    ROWS[0],
    [""] * 7,
    ROWS[1],
]
FORMS = {
    "semicolons": text(delimiter=";").replace("4.5", "4,5").replace("3.9", "3,9"),
    "tabs": text(delimiter="\t"),
    "bars": text(delimiter="|"),
    "sep line": "\ufeffsep=^\r\n" + text(delimiter="^"),
    "all quoted": "\ufeff" + text(quoting=csv.QUOTE_ALL),
    "space after comma": text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "each row in one cell": text([text([row]).rstrip()] for row in (HEADER, *ROWS)),
    "old Mac": text().replace("\r\n", "\r").encode("mac-roman"),
    "doubled line ends": text(lineterminator="\r\r\n"),
    "title and empty rows": text(TITLED),
    "total and repeated header": text(
        [HEADER, ROWS[0], HEADER, ROWS[1], ["Total", "", "3201", "", "", "8.4"]]
    ),
    "empty columns": text([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "short row": text([HEADER, ROWS[0], ROWS[1][:-1]]),
    "shouted header": text(
        [[f" {h.upper().replace(' ', '_')} " for h in HEADER[:-1]] + ["Notes"], *ROWS]
    ),
    "zeros dropped": text([HEADER, *AS_NUMBERS]),
    "text formulas": text([HEADER, *([*r[:2], f'="{r[2]}"', *r[3:]] for r in ROWS)]),
    **{name: text().encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    **{name: text().encode(name) for name in ("cp1252", "cp850")},
    "xlsx": workbook(TITLED),
    "xlsx with numbers": workbook([HEADER, *AS_NUMBERS]),
    "json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "json pages": json.dumps([[RECORDS[0]], [], [RECORDS[1], None]]),
    "json envelope": json.dumps({"count": 2, "data": {"shops": RECORDS}, "next": None}),
    "json with a title": json.dumps({"name": "My list", "shops": RECORDS}),
    "json by key": json.dumps({"a1": RECORDS[0], "b2": RECORDS[1]}),
    "json rows": json.dumps({"values": [HEADER, *ROWS]}),
    "json columns": json.dumps(
        {h: {"0": a, "1": b} for h, a, b in zip(HEADER, *ROWS, strict=True)}
    ),
    "json split": json.dumps({"columns": HEADER, "index": [0, 1], "data": ROWS}),
    "json in a fence": f"```json\n// my list\n{json.dumps(RECORDS, indent=1)}\n```\n",
    "csv in a fence": f"```csv\n{text()}```\n",
    "json lines": "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "json lines of pages": "\n".join(json.dumps({"results": [each]}) for each in RECORDS),
    "json run together": "".join(json.dumps(each, indent=1) for each in RECORDS),
    "parquet": parquet(),
}


def test_the_clean_file(read):
    first, second = read(text())
    assert (first["name"], first["postcode"], first["phone"]) == (
        ROWS[0][0],
        "01067",
        "+493514123456",
    )
    assert (first["rating"], first["extra"]) == (4.5, {"Notes": "a|b"})
    assert (second["name"], second["address"]) == (ROWS[1][0], "7 Lime Walk, Upper floor")


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_same_listings_and_ids(read, form):
    assert read(FORMS[form]) == read(text())


@pytest.mark.parametrize("form", ["tabs", "utf-16", "xlsx", "json envelope", "parquet"])
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, form):
    rng = random.Random(form)
    whole = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    for _ in range(8):
        at = rng.randrange(len(whole))
        for content in (whole[:at], whole[:at] + rng.randbytes(2) + whole[at + 2 :]):
            with suppress(InputError):
                assert all(row["row_key"] for row in read(content))
