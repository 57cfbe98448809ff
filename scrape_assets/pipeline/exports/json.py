"""JSON as a plain array of objects, and JSON Lines. Both have one lead a line."""

import json
from collections.abc import Iterator
from typing import BinaryIO

import polars as pl

from scrape_assets.pipeline.exports.cells import ISO_TIME
from scrape_assets.pipeline.exports.sheet import Sheet


def write_json_lines(file: BinaryIO, sheet: Sheet) -> None:
    file.writelines(_lines(sheet))


def write_json(file: BinaryIO, sheet: Sheet) -> None:
    file.write(b"[")
    for index, lines in enumerate(filter(None, _lines(sheet))):
        file.write(b",\n" if index else b"\n")
        file.write(lines[:-1].replace(b"\n", b",\n"))
    file.write(b"\n]\n")


def _lines(sheet: Sheet) -> Iterator[bytes]:
    for batch in sheet.batches():
        timed = batch.with_columns(pl.selectors.datetime().dt.to_string(ISO_TIME))
        timed.columns = sheet.headers
        lines = timed.write_ndjson().encode()
        yield _nested(lines, sheet.json_columns) if sheet.json_columns else lines


def _nested(lines: bytes, columns: tuple[str, ...]) -> bytes:
    rows = (
        row | {name: json.loads(row[name] or "null") for name in columns}
        for row in map(json.loads, lines.splitlines())
    )
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows).encode()
