"""Markers by which a forgotten person is erased, and does not come back.

They are stored among the markers of the contact that was forgotten. A name is hashed together with
a place (the person's site, listing, lead or address), so that a namesake elsewhere is left alone.
"""

import re
from collections.abc import Iterable
from itertools import combinations_with_replacement

import polars as pl

from scrape_assets.pages.people.names import name_key
from scrape_assets.pages.people.vocabulary import plain
from scrape_assets.suppression.blocklist import Blocklist, marker

_ANYBODY = marker("person", "")
_WORD = re.compile(r"[^\W\d_][\w'’-]*")
_PLACE = re.compile(
    r"\b[0-9a-f]{20}\b|(?<![\w.+-])[\w.+-]{1,64}+@[\w.-]+|(?<=://)[\w.:-]+"
    r"|(?<![\w./-])[\w-]++(?:\.[\w-]++)++"
)
_MOST_WORDS = 5
_LONGEST_NAME = 200


def person_markers(name: str, places: Iterable[str]) -> list[str]:
    own = [f"= {name_key(name)}", "", *_words(name)]
    return [_ANYBODY, *(marker("person", f"{place} {part}") for place in places for part in own)]


def _words(text: str) -> list[str]:
    return plain(text).split() if "?" not in plain(text) else _WORD.findall(text.casefold())


def _has(forgotten: Blocklist, place: str, part: str = "") -> bool:
    wanted = marker("person", f"{place} {part}")
    return any(wanted in markers for markers in forgotten.markers.values())


def has_people(forgotten: Blocklist) -> bool:
    return any(_ANYBODY in markers for markers in forgotten.markers.values())


def names_person(forgotten: Blocklist, place: str, text: str | None) -> bool:
    """Whether `text`, which belongs to that place, holds a forgotten person's name."""
    if not text or not _has(forgotten, place):
        return False
    words = [re.sub(r"['’]s$", "", word) for word in _WORD.findall(text)]
    pairs = {
        f"{first} {last}"
        for at, first in enumerate(words)
        for last in words[at : at + _MOST_WORDS]
        if not (first.islower() and last.islower()) or len(words) <= _MOST_WORDS
    }
    return any(_has(forgotten, place, f"= {name_key(pair)}") for pair in pairs)


def naming(forgotten: Blocklist, rows: pl.DataFrame, column: str) -> pl.Series:
    """For each row, whether the column names somebody forgotten at one of the row's places."""
    places = [name for name in ("site", "listing_id", "lead_id") if name in rows.columns]
    filled = rows.select(*places, column).with_row_index().drop_nulls(column)
    found = [
        index
        for index, *keys, text in filled.iter_rows()
        if any(names_person(forgotten, key, text) for key in keys if key)
    ]
    return pl.int_range(rows.height, eager=True).is_in(found)


def places_in(forgotten: Blocklist, record: str) -> list[str]:
    """The forgotten people's places that a file's line or row holds."""
    found = {each.lower().removeprefix("www.") for each in _PLACE.findall(record)}
    return [place for place in found if _has(forgotten, place)]


def is_name_at(forgotten: Blocklist, places: Iterable[str], value: str) -> bool:
    """Whether a value is nothing but the name, or a part of it, of such a place's person."""
    words = _words(value) if len(value) < _LONGEST_NAME else []
    return bool(words) and any(
        all(_has(forgotten, place, word) for word in words) for place in places
    )


def names_among(forgotten: Blocklist, places: list[str], values: Iterable[str]) -> set[str]:
    """The values of a row to erase. A colleague may share half a name, so that is not enough."""
    parts = {value for value in values if is_name_at(forgotten, places, value)} if places else set()
    pairs = combinations_with_replacement({word for part in parts for word in _words(part)}, 2)
    keys = {name_key(" ".join(pair)) for pair in pairs}
    is_theirs = any(
        "@" in place or any(_has(forgotten, place, f"= {key}") for key in keys) for place in places
    )
    return parts if is_theirs else set()
