"""A sheet's cells just as they are, titles and blank rows included, to be written back."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files.delimited import TextTable, listed_addresses
from scrape_assets.pipeline.listings.files.formats import ZIP_MARK, checked_head
from scrape_assets.pipeline.listings.files.limits import UnreadableError, errors_naming
from scrape_assets.pipeline.listings.files.reader import preview_file
from scrape_assets.pipeline.listings.files.table import Row
from scrape_assets.pipeline.listings.files.text import open_text
from scrape_assets.pipeline.listings.files.workbook import find_lists
from scrape_assets.pipeline.listings.files.xlsx import open_xlsx


@dataclass(frozen=True, kw_only=True)
class Grid:
    rows: list[Row]
    header: list[str]
    header_line: int
    """0 if the header is not among the rows."""
    delimiter: str = ","
    sheet: str | None = None
    """Its name, if the file is a workbook."""


def check_is_sheet(source: FileSource, region: str | None) -> None:
    kind = preview_file(source, region=region).format
    if not kind.startswith(("CSV", "TSV", "XLSX", "list of")):
        with errors_naming(source.file):
            raise UnreadableError(f"is {kind}, and only a CSV or XLSX sheet can be given back")


def read_grid(source: FileSource, region: str | None) -> Grid:
    check_is_sheet(source, region)
    with errors_naming(source.file), ExitStack() as stack:
        if checked_head(source.file).startswith(ZIP_MARK):
            book = stack.enter_context(open_xlsx(source.file))
            found, *more = find_lists(book, source)
            if more:
                raise UnreadableError(f"runs on over several sheets: choose one {Phrase.ONE_SHEET}")
            rows, header = list(book.rows(found.sheet)), found.header
            return Grid(
                rows=rows, header=header.cells, header_line=header.line, sheet=found.sheet.name
            )
        file = stack.enter_context(open_text(source.file, region, source.encoding))
        table = TextTable(file, source.columns)
        if table.header.is_address_list:
            return Grid(rows=list(listed_addresses(file)), header=["website"], header_line=0)
        parsed = list(table.rows())
        file.seek(0)
        return Grid(
            rows=list(_as_written(parsed, file.readlines(), table.delimiter)),
            header=table.header.cells,
            header_line=table.header.line,
            delimiter=table.delimiter if len(table.header.cells) > 1 else ",",
        )


def _as_written(parsed: list[Row | RejectedRow], lines: list[str], delimiter: str) -> Iterator[Row]:
    """The importer skips the spaces that open a cell, and gives no cells for a broken row."""
    rows = [
        (row.line or 0, [str(row.content["text"])]) if isinstance(row, RejectedRow) else row
        for row in parsed
    ]
    for (line, cells), (following, _) in pairwise([*rows, (len(lines) + 1, [])]):
        written = next(csv.reader(lines[line - 1 : following - 1], delimiter=delimiter), [])
        is_same = [cell.lstrip(" ") for cell in written] == [cell.lstrip(" ") for cell in cells]
        kept = written if is_same else cells
        yield line, [kept[0].removeprefix("\ufeff"), *kept[1:]] if line == 1 and kept else kept
