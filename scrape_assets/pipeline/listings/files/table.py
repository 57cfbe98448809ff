"""Finds a table's header, and groups its rows into batches of text cells."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.normalise.websites import normalise_url
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit
from scrape_assets.pipeline.listings.files.vocabulary import header_key, meaning_of

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

HEADER_SEARCH_ROWS = 100
KEY_FIELDS = ("name", "website", "phone", "email")
# The first batch is small so that a preview, which reads only that, is quick.
FIRST_BATCH_ROWS = 1_000
BATCH_CELLS = 400_000
BATCH_CHARS = 32_000_000
_NOTE = re.compile(
    r"(?i)#\s|//|```|-{3,}$|(?:grand |sub)?(?:totals?|summe?|gesamt|count)"
    r"\W*(?:-?[0-9][0-9.,-]*(?: rows| records)?)?$"
    r"|[0-9]+ (?:rows|records)\b|(?:exported|generated|printed|created) (?:on|by|at|from)\b"
    r"|(?:source|notes?):|page [0-9]+ of|end of (?:report|list|file)"
)
_VALUE = re.compile(
    r"https?:|www\.|\S{1,64}@\S{1,64}\.|[0-9]+ [A-Z]|\+?[0-9(][0-9 ().-]{8,}$"
    r"|[a-z0-9.-]{1,99}\.(?:com|net|org|example|[a-z]{2})$"
)
_REPEAT_NUMBER = re.compile(r" \([0-9]+\)$")
# A total: a decimal, or an integer too short to be a phone number.
_SUM = re.compile(r"-?(?:[0-9]{1,6}|[0-9,.]+[.,][0-9]+)")


@dataclass
class Batch:
    columns: dict[str, pl.Series]
    """Header -> its cells, trimmed, with null for an empty one."""
    lines: list[int]
    rejected: list[RejectedRow]


def text_column(cells: Sequence[str | None], lines: Sequence[int]) -> pl.Series:
    try:
        column = pl.Series(cells, dtype=pl.String)
    except UnicodeEncodeError:
        whole = [cell and cell.encode(errors="replace").decode() for cell in cells]
        column = pl.Series(whole, dtype=pl.String)
    too_long = (column.str.len_chars() > limits.CELL_CHARS).arg_true()
    if len(too_long):
        raise past_limit("a cell", limits.CELL_CHARS, "characters", lines[too_long[0]])
    return column.str.strip_chars().replace("", None)


def header_score(cells: Sequence[str], overrides: Mapping[str, str]) -> int:
    """How many fields `cells` name, or 0 if none of them could identify a business."""
    cells = cells[: limits.COLUMNS]
    fields = {meaning.field for cell in cells if (meaning := meaning_of(cell.strip()))}
    fields |= {name for name, header in overrides.items() if _has_header(cells, header)}
    return len(fields) if fields.intersection(KEY_FIELDS) else 0


@dataclass(frozen=True)
class Header:
    cells: list[str]
    line: int = 0
    """0 for a table that has no header row."""
    score: int = 0
    is_address_list: bool = False


def find_header(top: Sequence[Row], overrides: Mapping[str, str]) -> Header | None:
    """The likeliest header among a table's first rows, which may start with titles."""
    blank = [""] * max((len(cells) for _, cells in top), default=0)
    ranked = [
        (score, sum(map(bool, cells)), -index)
        for index, (_, cells) in enumerate(top)
        if (score := header_score(cells, overrides)) > 1
        or (score and _could_be_header(top, index, overrides))
    ]
    if ranked:
        score, _, index = max(ranked)
        line, cells = top[-index]
        return Header(cells, line, score)
    if blank and any(each.isdigit() for each in overrides.values()):
        return Header(blank)
    return Header(["website"] * len(blank), is_address_list=True) if _are_addresses(top) else None


def _has_header(cells: Sequence[str], header: str) -> bool:
    """An override that is a column number matches no header. "Who (3)" is a repeated "Who"."""
    wanted = {_loosely(header), _loosely(_REPEAT_NUMBER.sub("", header))}
    return not header.isdigit() and not wanted.isdisjoint(map(_loosely, filter(str.strip, cells)))


def _loosely(header: str) -> str:
    return header_key(header[:200]) or header.strip()


def _could_be_header(top: Sequence[Row], index: int, overrides: Mapping[str, str]) -> bool:
    """One known word proves little: "Hotel" may be a category, and "store.name" a domain."""
    if any(_has_header(top[index][1], each) for each in overrides.values()):
        return True
    follows_titles = all(sum(map(bool, cells)) <= 1 for _, cells in top[:index])
    has_values = any(map(_VALUE.match, top[index][1])) or _are_addresses(top[index : index + 1])
    return follows_titles and not has_values


def _are_addresses(rows: Sequence[Row]) -> bool:
    filled = [[cell for cell in cells if cell.strip()] for _, cells in rows]
    entries = [cells for cells in filled if not cells[0].lstrip().startswith("#")]
    addresses = sum(all(map(normalise_url, cells)) for cells in entries)
    return addresses > 0 and 2 * addresses >= len(entries)


def top_rows(rows: Iterable[Row]) -> list[Row]:
    """The first rows that hold anything: where the header is looked for."""
    return list(islice((row for row in rows if "".join(row[1]).strip()), HEADER_SEARCH_ROWS))


def no_header(top: Sequence[Row]) -> UnreadableError:
    if not top:
        return UnreadableError("is empty")
    rows = [cells for _, cells in top]
    return no_usable_column(rows[after_titles(rows)])


def after_titles(rows: Sequence[Sequence[str]]) -> int:
    """The index of the first row that fills most of the table's width."""
    filled = [sum(map(bool, row)) for row in rows]
    return next((at for at, count in enumerate(filled) if 2 * count > max(filled)), 0)


def no_usable_column(headers: Iterable[str]) -> UnreadableError:
    found = ", ".join(repr(header[:30]) for header in list(filter(None, headers))[:12])
    error = UnreadableError(
        f"no column is headed as a business's name, website, phone or email (found {found})."
        f" {Phrase.MAP_COLUMNS}"
    )
    error.key = "columns"
    return error


def unique_headers(cells: Sequence[str]) -> list[str]:
    """Blank headers are named by position, and repeated ones numbered."""
    if len(cells) > limits.COLUMNS:
        raise past_limit("the table's width", limits.COLUMNS, "columns")
    headers: dict[str, None] = {}
    for position, cell in enumerate(cells, start=1):
        header = " ".join(cell.replace("\ufeff", "").split()) or f"column {position}"
        while header in headers:
            header = f"{header} ({position})"
        headers[header] = None
    return list(headers)


def batches(header: Sequence[str], rows: Iterable[Row | RejectedRow]) -> Iterator[Batch]:
    """The rows under `header`, in at least one batch. Empty rows are skipped."""
    headers, width = unique_headers(header), len(header)
    size = min(FIRST_BATCH_ROWS, BATCH_CELLS // width)
    lines: list[int] = []
    # One flat list: a list for each row would keep the garbage collector busy.
    kept: list[str] = []
    rejected: list[RejectedRow] = []
    chars = 0
    for row in rows:
        if isinstance(row, RejectedRow):
            rejected.append(row)
            continue
        line, cells = row
        text = "".join(cells).strip()
        if not text:
            continue
        if problem := _problem(cells, text, header):
            content = dict(zip(headers, cells, strict=False))
            surplus = {"surplus cells": cells[width:]} if len(cells) > width else {}
            rejected.append(RejectedRow(problem, {**content, **surplus}, line))
            continue
        lines.append(line)
        kept += cells if len(cells) == width else (cells + [""] * width)[:width]
        chars += len(text)
        if len(lines) >= size or chars > BATCH_CHARS:
            yield _batch(headers, kept, lines, rejected)
            size, lines, kept, rejected, chars = BATCH_CELLS // width, [], [], [], 0
    yield _batch(headers, kept, lines, rejected)


def _problem(cells: list[str], text: str, header: Sequence[str]) -> str | None:
    if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
        return f"has {len(cells)} cells under {len(header)} headers; a value may lack its quotes"
    if cells[-1] == header[-1] and cells[1:] == header[1:] and cells[0].endswith(header[0]):
        return "repeats the header"
    if _NOTE.match(text):
        first, *rest = (cell.strip() for cell in cells if cell.strip())
        if _NOTE.match(first) and all(map(_SUM.fullmatch, rest)):
            return "is a note or a total, not a listing"
    return None


def _batch(
    headers: list[str], cells: list[str], lines: list[int], rejected: list[RejectedRow]
) -> Batch:
    columns = (text_column(cells[index :: len(headers)], lines) for index in range(len(headers)))
    return Batch(dict(zip(headers, columns, strict=True)), lines, rejected)
