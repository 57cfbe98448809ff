"""Writers for CSV, JSON, JSON Lines and Parquet."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import polars as pl

from scrape_assets.core.campaign.exports import Format
from scrape_assets.pipeline.exports.sheet import ISO_TIME, Sheet, flattened

_FORMULA = r"^\s*[=+\-@＝＋－＠]"
_NEGATIVE_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"
_E164 = r"^\+[1-9][0-9]{4,16}$"


def write_csv(file: BinaryIO, sheet: Sheet) -> None:
    # Without a byte order mark, Excel reads the file in the machine's legacy code page.
    file.write(codecs.BOM_UTF8)
    headers = _escape_formulas(pl.Series(sheet.headers), _NEGATIVE_NUMBER)
    _write_rows(file, headers.to_frame().transpose())
    for batch in sheet.batches():
        columns = [
            _escape_formulas(
                flattened(column), _E164 if column.name in sheet.phone_columns else _NEGATIVE_NUMBER
            )
            for column in batch.iter_columns()
        ]
        _write_rows(file, pl.DataFrame(columns))


def _escape_formulas(column: pl.Series, harmless: str) -> pl.Series:
    if column.dtype != pl.String:
        return column
    risky = (column.str.contains(_FORMULA) & ~column.str.contains(harmless)).fill_null(False)
    return ("'" + column).alias(column.name).zip_with(risky, column) if risky.any() else column


def _write_rows(file: BinaryIO, rows: pl.DataFrame) -> None:
    text = rows.write_csv(
        include_header=False,
        line_terminator="\r\n",
        datetime_format=ISO_TIME,
        # Alone on its line, an empty cell would be a blank line, which readers skip.
        null_value='""' if rows.width == 1 else "",
    )
    file.write(text.encode())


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


def write_parquet(file: BinaryIO, sheet: Sheet) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (batch.to_arrow().rename_columns(sheet.headers) for batch in sheet.batches())
    first = next(tables)
    with ParquetWriter(file, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)


PLAIN_WRITERS = {
    Format.CSV: write_csv,
    Format.JSON: write_json,
    Format.JSONL: write_json_lines,
    Format.PARQUET: write_parquet,
}
