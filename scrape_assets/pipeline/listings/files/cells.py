"""Every value in a file that is a plain list rather than a table of listings."""

import re
from collections.abc import Iterator
from pathlib import Path

from scrape_assets.pipeline.listings.files.delimited import numbered_lines
from scrape_assets.pipeline.listings.files.encoding import detect_encoding, open_text
from scrape_assets.pipeline.listings.files.formats import ZIP_MARK, checked_head
from scrape_assets.pipeline.listings.files.limits import naming


def read_cells(path: Path) -> Iterator[str]:
    """The non-empty cells of a text file, or of every sheet of a workbook, headers included."""
    with naming(path):
        cells = _workbook_cells(path) if checked_head(path).startswith(ZIP_MARK) else _texts(path)
        yield from filter(None, (cell.strip(" \r\n\ufeff\"'") for cell in cells))


def _workbook_cells(path: Path) -> Iterator[str]:
    from scrape_assets.pipeline.listings.files.xlsx import open_xlsx

    with open_xlsx(path) as book:
        for sheet in book.sheets:
            for _, cells in book.rows(sheet):
                yield from cells


def _texts(path: Path) -> Iterator[str]:
    with open_text(path, detect_encoding(path)) as file:
        for _, line in numbered_lines(file):
            yield from re.split("[,;\t|]", line)
