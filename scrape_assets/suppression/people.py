"""Markers by which a forgotten address takes its person with it, and keeps them from coming back.

They are stored among the address's own markers. A name is hashed together with its site, its
listing or the address, so that a namesake elsewhere is left alone.
"""

import re
from collections.abc import Iterator

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.pages.people.names import name_key
from scrape_assets.pages.people.vocabulary import plain
from scrape_assets.suppression.blocklist import Blocklist, marker
from scrape_assets.suppression.mentions import mentions

_WORD = re.compile(r"[^\W\d_][\w'’-]*")
_MOST_WORDS = 5


def person_markers(name: str, address: str, places: list[str]) -> list[str]:
    """`places` are the sites, listings and leads that have the person."""
    return [
        *(marker("person", f"{place} {name_key(name)}") for place in places),
        *(marker("place of a person", place) for place in places),
        *(marker("name of an address", f"{address} {word}") for word in plain(name).split()),
    ]


def _markers(forgotten: Blocklist) -> frozenset[str]:
    return forgotten.markers.get(ContactKind.EMAIL, frozenset())


def has_person_at(forgotten: Blocklist, place: str) -> bool:
    return marker("place of a person", place) in _markers(forgotten)


def names_person(forgotten: Blocklist, place: str, text: str | None) -> bool:
    """Whether `text`, which is of that site, listing or lead, holds a forgotten person's name."""
    if not text or not has_person_at(forgotten, place):
        return False
    keys = (marker("person", f"{place} {name_key(pair)}") for pair in _pairs(text))
    return not _markers(forgotten).isdisjoint(keys)


def _pairs(text: str) -> set[str]:
    """Each two words that could be the first and the last of a name."""
    words = [re.sub(r"['’]s$", "", word) for word in _WORD.findall(text)]
    return {
        f"{first} {last}"
        for at, first in enumerate(words)
        for last in words[at : at + _MOST_WORDS]
        if not (first.islower() and last.islower()) or len(words) <= _MOST_WORDS
    }


def naming(forgotten: Blocklist, rows: pl.DataFrame, column: str) -> pl.Series:
    """For each row, whether a column names somebody forgotten at the row's site, listing or lead."""
    found = pl.repeat(False, rows.height, eager=True)
    places = [name for name in ("site", "listing_id", "lead_id") if name in rows.columns]
    filled = rows.select(*places, column).with_row_index().drop_nulls(column)
    return found.scatter(
        [
            index
            for index, *keys, text in filled.iter_rows()
            if any(names_person(forgotten, key, text) for key in keys if key)
        ],
        True,
    )


def forgotten_addresses(forgotten: Blocklist, record: str) -> Iterator[str]:
    """Those in a file's line or row that had a person."""
    for _, _, address in mentions(record, ContactKind.EMAIL):
        if forgotten.found_in(address):
            yield address


def is_name_of(forgotten: Blocklist, addresses: list[str], value: str) -> bool:
    """Whether a value is the name, or a part of it, of the person who had one of the addresses."""
    words, known = plain(value[:200]).split(), _markers(forgotten)
    return bool(words) and any(
        all(marker("name of an address", f"{address} {word}") in known for word in words)
        for address in addresses
    )
