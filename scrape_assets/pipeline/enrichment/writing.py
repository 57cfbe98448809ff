"""Writes a user's sheet back. Their own cells stay as they are, and ours are only ever text."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from xlsxwriter import Workbook

from scrape_assets.pipeline.enrichment.own_sheet import Additions
from scrape_assets.pipeline.enrichment.workbook_copy import copy_with_texts, refers_to_cells
from scrape_assets.pipeline.listings.files.grid import Grid
from scrape_assets.pipeline.listings.files.limits import UnreadableError, errors_naming
from scrape_assets.pipeline.listings.files.xlsx import reporting_damage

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
    if grid.sheet is None:
        rows = (dict(enumerate(_merged(cells, ours))) for cells, ours in _rows(grid, added))
        Workbook(blank := io.BytesIO(), {"in_memory": True}).close()
        with ZipFile(blank) as book:
            copy_with_texts(file, book, "Sheet1", dict(enumerate(rows, 1)))
        return
    # Without a header row, ours goes above the list.
    header_line = grid.header_line or grid.rows[0][0] - 1
    shift = int(header_line == 0)
    texts = {line + shift: ours for (line, _), ours in zip(grid.rows, added.cells, strict=True)}
    missing = {} if grid.header_line else dict(enumerate(grid.header))
    texts[header_line + shift] = missing | added.headers
    # In memory, so that a full disk is not blamed on the source.
    copy = io.BytesIO()
    with errors_naming(source), ZipFile(source) as book, reporting_damage():
        if shift and refers_to_cells(book):
            raise UnreadableError(
                "has no header row, and adding one would misplace its formulas, charts or"
                " pictures; insert an empty row above the list"
            )
        copy_with_texts(copy, book, grid.sheet, texts, moves_down=bool(shift))
    file.write(copy.getbuffer())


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
