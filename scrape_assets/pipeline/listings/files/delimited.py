"""CSV and its relatives, and bare lists of web addresses."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import polars as pl

from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.normalise.websites import entries_of
from scrape_assets.pipeline.listings.files import limits, table
from scrape_assets.pipeline.listings.files.length import LengthCheck, exceeds_limit, has_many_lines
from scrape_assets.pipeline.listings.files.limits import UnreadableError
from scrape_assets.pipeline.listings.files.table import Batch, Header, Row
from scrape_assets.pipeline.listings.files.text import numbered_lines

if TYPE_CHECKING:
    from _csv import Reader

_FORMATS = {
    ",": "CSV",
    ";": "CSV with semicolons",
    "\t": "TSV",
    "|": "CSV with bars",
}
_SEP_LINE = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t]*\s*$')
_ONE_ADDRESS = re.compile(r"[A-Za-z0-9][A-Za-z0-9:/._-]*+\r?\n")
_NO_DELIMITER = "\x1f"
_REREAD_ALLOWANCE = 200_000


class TextTable:
    """A text file whose delimiter and header have been found."""

    def __init__(self, file: TextIO, overrides: Mapping[str, str]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARS))
        self._file = file
        declared = _SEP_LINE.match(file.readline(100).lstrip("\ufeff"))
        self.lines_skipped = 1 if declared else 0
        delimiters = [declared[1]] if declared else _FORMATS
        tops = {each: _first_rows(self._split_at(each)) for each in delimiters}
        if not any(cell.strip(" ,;\t|") for top in tops.values() for _, row in top for cell in row):
            raise table.no_header([])
        headers = {each: table.find_header(top, overrides) for each, top in tops.items()}
        delimiter = max(tops, key=lambda each: _delimiter_score(headers[each], tops[each]))
        if (header := headers[delimiter]) is None:
            raise table.no_header(tops[delimiter])
        self.header, self.format = header, _FORMATS.get(delimiter, "CSV")
        # With one column, a comma can only be part of the value.
        self.delimiter = delimiter if len(header.cells) > 1 else _NO_DELIMITER

    def rows(self) -> Iterator[Row | RejectedRow]:
        """From the top of the file."""
        return self._split_at(self.delimiter, len(self.header.cells))

    def _split_at(self, delimiter: str, width: int | None = None) -> Iterator[Row | RejectedRow]:
        self._file.seek(0)
        lines = islice(numbered_lines(self._file), self.lines_skipped, None)
        return _unwrapped(split_rows(lines, delimiter), delimiter, width)


def read_delimited(
    path: Path, file: TextIO, overrides: Mapping[str, str]
) -> tuple[str, Iterator[Batch], LengthCheck]:
    """The name of the format, its rows, and the check of their number."""
    text = TextTable(file, overrides)
    header = text.header
    if header.is_address_list:
        return (
            "list of web addresses",
            table.batches(["website"], listed_addresses(file)),
            partial(_has_too_many_addresses, path, file.encoding),
        )
    body = dropwhile(lambda row: _line_of(row) <= header.line, text.rows())
    batches = map(_without_text_marks, table.batches(header.cells, body))
    above = max(header.line, text.lines_skipped)
    return (
        text.format,
        batches,
        partial(_has_too_many_rows, path, file.encoding, text.delimiter, above),
    )


def _has_too_many_rows(path: Path, encoding: str, delimiter: str, lines_above: int) -> bool:
    """Rows that start in the first `lines_above` lines are titles or the header."""
    if not has_many_lines(path):
        return False
    # Delimiters and quotes alone may be an empty row that was saved as one cell.
    has_text = re.compile(rf'[^\s"{re.escape(delimiter)}]').search
    with path.open(encoding=encoding, newline="") as file:
        reader = _strict_reader(_bounded_lines(file), delimiter)
        try:
            while reader.line_num < lines_above:
                next(reader)
            return exceeds_limit(map(has_text, map("".join, filter(None, reader))))
        except csv.Error:
            # Stray quotes need the slower parser, which recovers from them.
            file.seek(0)
            return exceeds_limit(
                isinstance(row, RejectedRow) or has_text("".join(row[1]))
                for row in split_rows(numbered_lines(file), delimiter)
                if _line_of(row) > lines_above
            )


def _has_too_many_addresses(path: Path, encoding: str) -> bool:
    if not has_many_lines(path, separators=b",;| \t"):
        return False
    with path.open(encoding=encoding, newline="") as file:
        return exceeds_limit(chain.from_iterable(map(_counted_entries, _bounded_lines(file))))


def _counted_entries(line: str) -> list[str]:
    # Splitting is slow, and a line that is one plain address needs none.
    return [line] if _ONE_ADDRESS.fullmatch(line) else [each.strip() for each in _entries(line)]


def _bounded_lines(file: TextIO) -> Iterator[str]:
    return iter(partial(file.readline, limits.ROW_CHARS), "")


def _delimiter_score(header: Header | None, top: list[Row]) -> tuple[int, int]:
    if header:
        return header.score, len(header.cells)
    return -1, max((len(cells) for _, cells in top[:10]), default=0)


def _line_of(row: Row | RejectedRow) -> int:
    return row.line or 0 if isinstance(row, RejectedRow) else row[0]


def _first_rows(rows: Iterator[Row | RejectedRow]) -> list[Row]:
    top: list[Row] = []
    try:
        for row in islice(rows, 50 * table.HEADER_SEARCH_ROWS):
            if not isinstance(row, RejectedRow) and "".join(row[1]).strip():
                top.append(row)
            if len(top) == table.HEADER_SEARCH_ROWS:
                break
    except UnreadableError:
        # A wrong delimiter can make a sound file look broken; the right one will say so again.
        if not top:
            raise
    return top


def listed_addresses(file: TextIO) -> Iterator[Row]:
    file.seek(0)
    for number, line in numbered_lines(file):
        for entry in _entries(line):
            yield number, [entry]


def _entries(line: str) -> list[str]:
    if line.lstrip().startswith("#") or _SEP_LINE.match(line):
        return []
    return entries_of(line.replace('"', "").strip())


def _strict_reader(lines: Iterator[str], delimiter: str) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)


def split_rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row | RejectedRow]:
    """Parse strictly, so that a stray quote costs its own row and never swallows the next ones."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while entry := again.popleft() if again else next(lines, None):
            taken.append(entry)
            yield entry[1]

    reread = 0
    while True:
        try:
            for cells in _strict_reader(feed(), delimiter):
                yield taken[0][0], cells
                taken.clear()
        except csv.Error:
            number, line = taken[0]
            reread += len(taken) - 1
            if reread > _REREAD_ALLOWANCE + 10 * number:
                raise UnreadableError(f"line {number}: a quote is never closed") from None
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield _split_leniently(number, line.rstrip("\r\n"), delimiter)
        else:
            return


def _unwrapped(
    rows: Iterator[Row | RejectedRow], delimiter: str, width: int | None
) -> Iterator[Row | RejectedRow]:
    """A spreadsheet that expects another delimiter saves each whole row as one quoted cell."""
    for row in rows:
        if not isinstance(row, RejectedRow) and len(row[1]) == 1 and delimiter in row[1][0]:
            inner = next(split_rows(iter([(row[0], row[1][0])]), delimiter))
            if not isinstance(inner, RejectedRow) and width in (None, len(inner[1])):
                yield inner
                continue
        yield row


def _split_leniently(number: int, line: str, delimiter: str) -> Row | RejectedRow:
    """Split a line with invalid quoting, provided that its quotes are balanced."""
    if line.replace('\\"', "").count('"') % 2:
        return RejectedRow("has a quote that is never closed", {"text": line}, number)
    pieces: list[list[str]] = []
    inside = False
    for piece in line.replace('\\"', "\0").split(delimiter):
        if not inside:
            pieces.append([])
        pieces[-1].append(piece)
        inside ^= piece.count('"') % 2 == 1
    cells = (delimiter.join(each).strip() for each in pieces)
    unquoted = (c[1:-1].replace('""', '"') if c[:1] == c[-1:] == '"' else c for c in cells)
    return number, [cell.replace("\0", '"') for cell in unquoted]


def _without_text_marks(batch: Batch) -> Batch:
    """Undo the two ways of telling a spreadsheet that a cell is text: `'=1+1` and `="01234"`."""

    def plain(cells: pl.Series) -> pl.Series:
        if not cells.str.contains("^['=]").any():
            return cells
        return cells.str.replace(r"""^(?:'('*\s*[=+\-@＝＋－＠])|="([^"]*)"$)""", "${1}${2}")

    headers = plain(pl.Series(list(batch.columns), dtype=pl.String)).to_list()
    columns = zip(table.unique_headers(headers), map(plain, batch.columns.values()), strict=True)
    return Batch(dict(columns), batch.lines, batch.rejected)
