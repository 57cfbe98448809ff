"""The workbook: formatted lead sheets, and a summary.

XlsxWriter lays the workbook out with its headers alone. The rows are then written into its sheets
as XML that polars builds a column at a time, sparing a Python call for every cell.
"""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.exports.sheet import Sheet, flattened
from scrape_assets.pipeline.exports.xlsx_summary import INK, STRIPE, Summary, add_summary

ROWS_PER_SHEET = 1_048_575
_MOST_COLUMNS = 16_384
# Excel counts UTF-16 units, of which an emoji takes two.
_LONGEST_CELL = 32_767
_EXCEL_DAYS_AT_1970 = 25_569
_HEADING = {"bold": True, "font_color": "white", "bg_color": INK, "valign": "vcenter"}
_TIER_COLOURS = {"A": "#C9EBD3", "B": "#E3F1D4", "C": "#FFF1CC", "D": "#ECEFF3"}
# Plain ZIP, which every spreadsheet program reads, holds parts of up to 2 GB. Half is the margin.
_ZIP64_FROM_BYTES = 1 << 30


def write_xlsx(
    file: BinaryIO, sheet: Sheet, summary: Summary | None, attribution: Sequence[str]
) -> None:
    batches = (pl.DataFrame(map(flattened, batch.iter_columns())) for batch in sheet.batches())
    sample = next(batches)
    if sample.width > _MOST_COLUMNS:
        raise InputError(
            f"a workbook holds {_MOST_COLUMNS:,} columns and this export has {sample.width:,}:"
            " choose fields, or another format"
        )
    starts = range(0, max(sheet.row_count, 1), ROWS_PER_SHEET)
    sizes = [min(ROWS_PER_SHEET, sheet.row_count - start) for start in starts]
    skeleton, styles = _lay_out(sheet.headers, sample, sizes, summary, attribution)
    rows = _Rows(sample, batches)
    row_bytes = sample.estimated_size() / max(sample.height, 1) + 60 * sample.width
    parts = {f"xl/worksheets/sheet{number}.xml": size for number, size in enumerate(sizes, start=1)}
    with ZipFile(skeleton) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            if not (size := parts.get(name)):
                target.writestr(name, source.read(name))
                continue
            head, end, tail = source.read(name).partition(b"</sheetData>")
            extent = f'<dimension ref="A1:{xl_col_to_name(sample.width - 1)}{size + 1}"/>'
            with target.open(name, "w", force_zip64=row_bytes * size > _ZIP64_FROM_BYTES) as part:
                part.write(re.sub(rb"<dimension [^>]*>", extent.encode(), head))
                for first_row, batch in rows.take(size):
                    part.write(_rows_xml(batch, first_row, styles))
                part.write(end + tail)


class _Rows:
    """Distributes batches of rows over sheets, splitting a batch where a sheet fills up."""

    def __init__(self, first: pl.DataFrame, rest: Iterator[pl.DataFrame]) -> None:
        self._batch = first
        self._rest = rest

    def take(self, count: int) -> Iterator[tuple[int, pl.DataFrame]]:
        """The next `count` rows in batches, each with its first row's number under the header."""
        taken = 0
        while taken < count:
            batch = next(self._rest) if self._batch.is_empty() else self._batch
            dealt, self._batch = batch.head(count - taken), batch.slice(count - taken)
            yield taken + 2, dealt
            taken += dealt.height


def _lay_out(
    headers: Sequence[str],
    sample: pl.DataFrame,
    sizes: Sequence[int],
    summary: Summary | None,
    attribution: Sequence[str],
) -> tuple[io.BytesIO, list[int]]:
    """The workbook without its rows, and the style number of each column."""
    skeleton = io.BytesIO()
    with Workbook(skeleton, {"in_memory": True}) as book:
        # Of several equal formats only the first is numbered, so columns must share them.
        shared = cache(lambda code, align: book.add_format({"num_format": code, "align": align}))
        looks = [_column_format(column) for column in sample.iter_columns()]
        formats = [shared(*look) for look in looks]
        headings = [book.add_format({**_HEADING, "align": align}) for _, align in looks]
        for number, size in enumerate(sizes, start=1):
            page = book.add_worksheet("Leads" if number == 1 else f"Leads {number}")
            for index, column in enumerate(sample.iter_columns()):
                page.set_column(index, index, _width(headers[index], column), formats[index])
                page.write_string(0, index, headers[index], headings[index])
            _format_page(book, page, sample, size)
        if summary:
            book.set_properties({"title": summary.title, "author": "scrape-assets"})
            add_summary(book, summary, attribution)
    return skeleton, [each.xf_index for each in formats]


def _column_format(column: pl.Series) -> tuple[str, str]:
    """Its number format and alignment."""
    is_grade = column.name in ("score", "tier")
    if column.dtype == pl.String:
        # The text format keeps a phone or postcode text when someone edits the cell.
        return "@", "center" if is_grade else "left"
    return "yyyy-mm-dd hh:mm" if column.dtype == pl.Datetime else "General", "center"


def _format_page(book: Any, page: Any, sample: pl.DataFrame, size: int) -> None:
    last_column = sample.width - 1
    page.set_row(0, 24)
    page.freeze_panes(1, 1)
    page.autofilter(0, 0, size, last_column)
    page.set_landscape()
    page.repeat_rows(0)
    if not size:
        return
    page.ignore_errors({"number_stored_as_text": f"A2:{xl_col_to_name(last_column)}{size + 1}"})
    if "tier" in sample.columns:
        index = sample.get_column_index("tier")
        for tier, colour in _TIER_COLOURS.items():
            rule = {"type": "cell", "criteria": "==", "value": f'"{tier}"'}
            shade = book.add_format({"bg_color": colour, "bold": True})
            page.conditional_format(1, index, size, index, {**rule, "format": shade})
    # A rule and not a fill, so that the stripes survive sorting.
    stripe = {"type": "formula", "criteria": "=MOD(ROW(),2)=1"}
    shade = book.add_format({"bg_color": STRIPE})
    page.conditional_format(1, 0, size, last_column, {**stripe, "format": shade})


def _width(header: str, column: pl.Series) -> float:
    lengths = column.head(2000).cast(pl.String).str.len_chars()
    usual = 15 if column.dtype == pl.Datetime else lengths.quantile(0.95) or 0
    # The header also has to fit its filter button.
    return min(max(usual + 3, len(header) + 5), 48)


def _rows_xml(batch: pl.DataFrame, first_row: int, styles: Sequence[int]) -> bytes:
    row = pl.col("row")
    cells = []
    for index, column in enumerate(batch.iter_columns()):
        if column.null_count() < len(column):
            kind, value = _cell_xml(column)
            start = pl.lit(f'<c r="{xl_col_to_name(index)}')
            cells.append(pl.concat_str(start, row, pl.lit(f'" s="{styles[index]}"{kind}'), *value))
    numbers = pl.int_range(first_row, first_row + batch.height, eager=True).cast(pl.String)
    xml = pl.concat_str(
        pl.lit('<row r="'), row, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True
    )
    rows = batch.with_columns(row=numbers).select(xml.str.join(""))
    return str(rows.item()).encode()


def _cell_xml(column: pl.Series) -> tuple[str, list[pl.Expr]]:
    """The rest of a cell's opening tag, and its content, which is null for an empty cell."""
    if column.dtype == pl.String:
        return ' t="inlineStr"><is><t>', [pl.lit(_escaped(column)), pl.lit("</t></is></c>")]
    value = pl.col(column.name)
    if column.dtype == pl.Boolean:
        return ' t="b"><v>', [value.cast(pl.Int8), pl.lit("</v></c>")]
    if column.dtype == pl.Datetime:
        value = value.dt.epoch("s") / 86_400 + _EXCEL_DAYS_AT_1970
    return "><v>", [pl.when(value.is_finite()).then(value), pl.lit("</v></c>")]


def _escaped(texts: pl.Series) -> pl.Series:
    if (texts.str.len_bytes() > _LONGEST_CELL).any():
        texts = pl.Series([text and _cut_to_fit(text) for text in texts], dtype=pl.String)
    if not texts.str.contains("[&<>]|_x").any():
        return texts
    texts = texts.str.replace_many({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
    # Excel would read "_x000D_" as the character with that code.
    return texts.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_${1}")


def _cut_to_fit(text: str) -> str:
    return text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", errors="ignore")
