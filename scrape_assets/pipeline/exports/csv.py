"""CSV that Excel opens with its accents whole and without running a cell."""

import codecs
from typing import BinaryIO

import polars as pl

from scrape_assets.pipeline.exports.cells import ISO_TIME, flattened
from scrape_assets.pipeline.exports.sheet import Sheet

_FORMULA = r"^\s*[=+\-@＝＋－＠]"
_NEGATIVE_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"
_E164 = r"^\+[1-9][0-9]{4,16}$"


def write_csv(file: BinaryIO, sheet: Sheet) -> None:
    # Without the mark, Excel reads the file in the machine's legacy code page.
    file.write(codecs.BOM_UTF8)
    _write_rows(file, _inert(pl.Series(sheet.headers), _NEGATIVE_NUMBER).to_frame().transpose())
    for batch in sheet.batches():
        columns = [
            _inert(
                flattened(column), _E164 if column.name in sheet.phone_columns else _NEGATIVE_NUMBER
            )
            for column in batch.iter_columns()
        ]
        _write_rows(file, pl.DataFrame(columns))


def _inert(column: pl.Series, harmless: str) -> pl.Series:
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
