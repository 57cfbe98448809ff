"""Chooses the worksheet that holds the listings."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import blaming
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files import table
from scrape_assets.pipeline.listings.files.layouts import OWN_EXPORT, layout_of
from scrape_assets.pipeline.listings.files.length import LengthCheck
from scrape_assets.pipeline.listings.files.limits import UnreadableError
from scrape_assets.pipeline.listings.files.table import Batch, Header, Row
from scrape_assets.pipeline.listings.files.vocabulary import meaning_of
from scrape_assets.pipeline.listings.files.xlsx import Worksheet, Xlsx, open_xlsx


@dataclass(frozen=True)
class _List:
    sheet: Worksheet
    header: Header
    top: list[Row]


def read_workbook(source: FileSource, stack: ExitStack) -> tuple[str, Iterator[Batch], LengthCheck]:
    """The name of the format, the rows of the list's sheet, and the check of their number."""
    book = stack.enter_context(open_xlsx(source.file))
    lists = find_lists(book, source)
    batches = (batch for each in lists for batch in _batches(book, each))
    above = sum(line <= each.header.line for each in lists for line, _ in each.top)
    is_too_long = partial(book.has_too_many_rows, [each.sheet for each in lists], skipped=above)
    return f"XLSX, sheet {lists[0].sheet.name!r}", batches, is_too_long


def find_lists(book: Xlsx, source: FileSource) -> list[_List]:
    with blaming("sheet"):
        sheets = _candidates(book.sheets, source.sheet)
    tops = {sheet: table.top_rows(book.rows(sheet)) for sheet in sheets}
    found = [
        _List(sheet, header, top)
        for sheet, top in tops.items()
        if (header := table.find_header(top, source.columns))
    ]
    if not found:
        raise table.no_header(next(filter(None, tops.values()), []))
    return _chosen(found)


def _candidates(sheets: list[Worksheet], wanted: str | None) -> list[Worksheet]:
    if wanted is None:
        return [sheet for sheet in sheets if not sheet.hidden]
    named = [sheet for sheet in sheets if sheet.name.strip().lower() == wanted.strip().lower()]
    if not named:
        raise UnreadableError(f"has no sheet {wanted!r} (found {_names(sheets)})")
    return named


def _chosen(lists: list[_List]) -> list[_List]:
    # Our own export runs on over several sheets when it is too long for one.
    if own := [each for each in lists if layout_of(each.header.cells) is OWN_EXPORT]:
        return own
    # A cover or summary sheet may well have one cell that reads "Company".
    lists = [each for each in lists if each.top[-1][0] > each.header.line] or lists[:1]
    lists = [each for each in lists if each.header.score > 1] or lists
    if len(lists) > 1:
        names = _names([each.sheet for each in lists])
        with blaming("sheet"):
            raise UnreadableError(
                f"has a list on several sheets ({names}). Choose one {Phrase.SHEET}"
            )
    return lists


def _batches(book: Xlsx, found: _List) -> Iterator[Batch]:
    # A cell under no header is still in its own column, unlike a surplus one in a text file.
    width = max(len(cells) for _, cells in found.top)
    headers = found.header.cells + [""] * (width - len(found.header.cells))
    meanings = enumerate(map(meaning_of, headers))
    links = frozenset(i for i, each in meanings if each and each.field in ("website", "email"))
    rows = (row for row in book.rows(found.sheet, links) if row[0] > found.header.line)
    return table.batches(headers, rows)


def _names(sheets: list[Worksheet]) -> str:
    return ", ".join(repr(sheet.name) for sheet in sheets[:20])
