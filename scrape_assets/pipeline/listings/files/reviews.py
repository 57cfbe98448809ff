"""Takes the reviews out of a file's rows, so that no other column carries a reviewer's name.

They come as a list in one cell, as numbered columns such as `reviews/0/text`, or one a row.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import polars as pl

from scrape_assets.core.listing import RejectedRow, Review
from scrape_assets.core.normalise.reviews import REVIEW_KEYS, TEXT_KEYS, encode_reviews, read_review
from scrape_assets.pipeline.listings.files.labels import nested_value
from scrape_assets.pipeline.listings.files.table import Batch
from scrape_assets.pipeline.listings.files.vocabulary import header_key

_LIST_KEY = re.compile(r"(?:.*[^p]|top)?reviews?(?:data|list|extended|items|json|mostrelevant)?")
_HOLDS_RECORDS = r"""^(?:\[\s*\]$|\[?\s*\{\s*["'])"""
_LIST_OF_RECORDS = re.compile(r"\[\s*\{")
_NUMBERED = re.compile(r"(.{1,60}?)[/.\[_ ]([0-9]{1,4})\]?[/._ ](.+)")
_OF_A_REVIEWER = re.compile(r"reviewer|review(?:auth?or|user)")
_OF_AN_AUTHOR = re.compile(rf"auth?or|username|{_OF_A_REVIEWER.pattern}")
# In a file with a row for each review. Apify's `name` is the reviewer's, and `title` the place's.
_OF_A_ROWS_REVIEW = re.compile(
    r"auth?or|owneranswer|responsefromowner|publish|islocalguide|user(?:name|id|url|link)"
    r"|review(?!s|count)"
)
_APIFY_REVIEW = frozenset({"name", "text", "texttranslated", "stars", "rating", "likescount"})

_Record = dict[str, str]
"""A review's keys, each with its header."""


def review_headers(headers: Sequence[str]) -> list[str]:
    """The columns that hold a part of one review."""
    own = {*_row_headers(headers), *(parts[0] for parts in _numbered(headers))}
    return [h for h in headers if h in own or _OF_A_REVIEWER.match(header_key(h))]


def split_reviews(batch: Batch) -> tuple[Batch, pl.Series, list[str]]:
    """`batch` without its lists of reviews, each row's reviews, and the headers that gave any."""
    columns, headers = dict(batch.columns), list(batch.columns)
    lists: list[list[Sequence[Review]]] = [[] for _ in batch.lines]
    cut_short, found = set(), review_headers(headers)
    for header in headers:
        if header in found or not _LIST_KEY.fullmatch(header_key(header)):
            continue
        # Under "Reviews", another row may have their number.
        positions = columns[header].str.contains(_HOLDS_RECORDS).arg_true()
        for row, cell in zip(positions, columns[header].gather(positions), strict=True):
            records = nested_value(cell)
            if records is None:
                cut_short.add(row)
                records = list(_whole_records(cell))
            lists[row].append(_reviews(records))
        if len(positions):
            columns[header] = columns[header].clone().scatter(positions, None)
            found.append(header)
    for group in _groups(headers):
        for row, records in enumerate(zip(*(_records(batch, each) for each in group), strict=True)):
            lists[row].append(_reviews(records))
    if not found:
        return batch, pl.repeat(None, len(lists), dtype=pl.String, eager=True), found
    encoded = [encode_reviews(own, is_whole=row not in cut_short) for row, own in enumerate(lists)]
    return replace(batch, columns=columns), pl.Series(encoded, dtype=pl.String), found


def without_reviewers(
    row: RejectedRow, headers: Sequence[str], *, has_reviews: bool
) -> RejectedRow:
    """In a broken row any cell may be a reviewer's name, so only its line and reason are kept."""
    text = " ".join([*headers, *map(str, row.content.values())])
    has_own = "review" in text.lower() and _LIST_OF_RECORDS.search(text)
    return replace(row, content={}) if has_reviews or has_own else row


def _numbered(headers: Sequence[str]) -> list[re.Match[str]]:
    """Each header's list, number and key. With no text among them, "Reviews 5 stars" is a count."""
    found = list(filter(None, map(_NUMBERED.fullmatch, headers)))
    lists = {parts[1] for parts in found if _key(parts) in TEXT_KEYS}
    return [each for each in found if each[1] in lists and _LIST_KEY.fullmatch(header_key(each[1]))]


def _key(parts: re.Match[str]) -> str:
    # Of `text/text` and `text/languageCode`, only the first is the text.
    return header_key(re.sub(r"[/.]text$", "", parts[3]))


def _row_headers(headers: Sequence[str]) -> list[str]:
    keys = {header: header_key(header) for header in headers}
    is_apify = {"title", "text", "publishedatdate"} <= set(keys.values())
    # Without an author, a review is the user's own note on the business, and is carried.
    is_signed = "reviewtext" in keys.values() and any(map(_OF_AN_AUTHOR.match, keys.values()))
    if not (is_apify or is_signed):
        return []
    return [
        header
        for header, key in keys.items()
        if _OF_A_ROWS_REVIEW.match(key) or (is_apify and key in _APIFY_REVIEW)
    ]


def _groups(headers: Sequence[str]) -> Iterator[list[_Record]]:
    """Each list of reviews that is spread over columns."""
    numbered: dict[str, dict[str, _Record]] = {}
    for parts in _numbered(headers):
        if (key := _key(parts)) in REVIEW_KEYS:
            numbered.setdefault(parts[1], {}).setdefault(parts[2], {})[key] = parts[0]
    yield from (list(each.values()) for each in numbered.values())
    if own := {header_key(header): header for header in _row_headers(headers)}:
        yield [{key: header for key, header in own.items() if key in REVIEW_KEYS}]


def _records(batch: Batch, record: _Record) -> Iterator[dict[str, object]]:
    return pl.DataFrame({key: batch.columns[h] for key, h in record.items()}).iter_rows(named=True)


def _reviews(records: object) -> list[Review]:
    each = records if isinstance(records, list | tuple) else [records]
    return list(filter(None, (read_review(one) for one in each if isinstance(one, Mapping))))


def _whole_records(cell: str) -> Iterator[object]:
    """Those before the break, since a spreadsheet cuts a cell off at 32,767 characters."""
    decoder, end = json.JSONDecoder(strict=False), 0
    with suppress(ValueError, RecursionError):
        while True:
            record, end = decoder.raw_decode(cell, cell.index("{", end))
            yield record
