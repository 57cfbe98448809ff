"""Writes a user's sheet back. Their own cells stay as they are, and ours are only ever text."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from scrape_assets.pipeline.enrichment.own_sheet import Additions
from scrape_assets.pipeline.listings.files.grid import Grid

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?<!\+(?=[1-9][0-9]{4,16}$))")


def write_csv(file: BinaryIO, grid: Grid, added: Additions) -> None:
    # Without a byte order mark, Excel reads the file in the machine's legacy code page.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text, delimiter=grid.delimiter)
    for cells, ours in _rows(grid, added):
        safe = {at: "'" * bool(_FORMULA.match(value)) + value for at, value in ours.items()}
        writer.writerow(_merged(cells, safe))
    text.detach()


def write_workbook(file: BinaryIO, grid: Grid, added: Additions, source: Path) -> None:
    """A workbook keeps its other sheets, its types, its formulas and its styles."""
    from openpyxl import Workbook, load_workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell

    def put(line: int, at: int, value: str) -> None:
        cell = sheet.cell(line, at + 1)
        if isinstance(cell, Cell) and (cell.data_type != "f") and (value or cell.value):
            cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value) or None
            cell.data_type = "s"

    if grid.sheet is None:
        book = Workbook()
        sheet = book.worksheets[0]
        for line, (cells, ours) in enumerate(_rows(grid, added), 1):
            for at, value in enumerate(_merged(cells, ours)):
                put(line, at, value)
    else:
        with source.open("rb") as original:
            book = load_workbook(original, rich_text=True)
        sheet = book[grid.sheet]
        shift = 0 if grid.header_line else 1
        if shift:
            sheet.insert_rows(1)
        lines = [grid.header_line or 1, *(line + shift for line, _ in grid.rows)]
        for line, values in zip(lines, [added.headers, *added.cells], strict=True):
            for at, value in values.items():
                put(line, at, value)
    book.save(file)


def _rows(grid: Grid, added: Additions) -> Iterator[tuple[list[str], dict[int, str]]]:
    if not grid.header_line:
        yield grid.header, added.headers
    last = 0
    for (line, cells), ours in zip(grid.rows, added.cells, strict=True):
        # A workbook stores no empty row.
        yield from [([], {})] * (line - last - 1 if grid.sheet else 0)
        yield cells, added.headers if line == grid.header_line else ours
        last = line


def _merged(cells: list[str], ours: dict[int, str]) -> list[str]:
    width = max(len(cells), max(ours, default=-1) + 1)
    return [ours.get(at, cells[at] if at < len(cells) else "") for at in range(width)]
