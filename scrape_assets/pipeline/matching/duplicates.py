"""The public `find_duplicates`: takes plain mappings and returns lists of ids."""

import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import polars as pl

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.matching.matcher import match_rows

_TEXT_COLUMNS = (
    "source",
    "source_id",
    "name",
    "address",
    "city",
    "postcode",
    "country",
    "website",
    "trade",
)
_CONTACT_COLUMNS = ("phone", "other_phones", "email", "other_emails")
_COLUMNS = (*_TEXT_COLUMNS, *_CONTACT_COLUMNS, "latitude", "longitude")
_ROWS_AT_A_TIME = 20_000


def find_duplicates(rows: Iterable[Mapping[str, Any]]) -> list[list[Any]]:
    """Group the rows that describe the same business location.

    Each row has a unique, hashable "id" and any of the columns of `raw_listings`, as they come.
    Every id is in exactly one of the lists returned, alone if the row has no duplicate. The
    result does not depend on the order of the rows.

    Raises `InputError` for a row that is not a mapping, or whose id is missing or repeated.
    """
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"rows must be an iterable of mappings, not {type(rows).__name__}")
    seen: dict[Any, None] = {}
    checked = _checked(rows, seen)
    frames = []
    while batch := list(islice(checked, _ROWS_AT_A_TIME)):
        frames.append(_frame(batch))
    if not frames:
        return []
    # Rows that are alike in every field are told apart by their position, so fix it by id.
    given = list(seen)
    del seen, checked
    order = _order(given)
    clusters: dict[int, list[Any]] = {}
    frame = pl.concat(frames)[order]
    frames.clear()
    for position, cluster in zip(order, match_rows(frame).clusters, strict=True):
        clusters.setdefault(cluster, []).append(given[position])
    return list(clusters.values())


def _checked(rows: Iterable[object], seen: dict[Any, None]) -> Iterator[tuple[object, ...]]:
    """The values of each row's columns. Its id is added to `seen`."""
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, Mapping):
            raise InputError(f"row {number} must be a mapping, not {type(row).__name__}")
        identifier = row.get("id")
        if identifier is None:
            raise InputError(f'row {number} has no "id"')
        try:
            is_repeat = identifier in seen
        except TypeError:
            raise InputError(f"row {number}: the id {identifier!r} is not hashable") from None
        if is_repeat:
            raise InputError(f"row {number} repeats the id {identifier!r}")
        seen[identifier] = None
        yield tuple(map(row.get, _COLUMNS))


def _order(ids: list[Any]) -> list[int]:
    """The positions of `ids` in an order that depends on the ids alone."""
    if set(map(type, ids)) not in ({int}, {str}):
        ids = [(type(identifier).__name__, repr(identifier)) for identifier in ids]
    return sorted(range(len(ids)), key=ids.__getitem__)


def _frame(batch: list[tuple[object, ...]]) -> pl.DataFrame:
    columns = zip(_COLUMNS, zip(*batch, strict=True), strict=True)
    texts = pl.DataFrame([_texts(name, values) for name, values in columns])
    return texts.select(pl.all().str.strip_chars().replace("", None)).select(
        *_TEXT_COLUMNS,
        pl.col("latitude", "longitude").str.replace(",", ".").cast(pl.Float64, strict=False),
        phone=pl.concat_str("phone", "other_phones", separator=";", ignore_nulls=True),
        email=pl.concat_str("email", "other_emails", separator=";", ignore_nulls=True),
    )


def _texts(column: str, values: Iterable[object]) -> pl.Series:
    texts = [
        value if value is None or (type(value) is str and value.isascii()) else _text(column, value)
        for value in values
    ]
    return pl.Series(column, texts, dtype=pl.String)


def _text(column: str, value: object) -> str | None:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    # A spreadsheet reads the postcode 60612 as 60612.0.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, float | int | Decimal | Real):
        return str(value)
    if isinstance(value, list | tuple):
        return ";".join(filter(None, (_text(column, item) for item in value if item is not None)))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        raise InputError(f"{column} must be text or a number, not {type(value).__name__}")
    # Lone surrogates cannot be stored.
    return str(value).encode(errors="replace").decode()
