"""Applies a blocklist to whole columns: polars finds the few cells that Python then rewrites."""

import json
import re
from collections.abc import Collection, Iterator, Sequence

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.suppression.blocklist import REDACTED, Blocklist, markers_of
from scrape_assets.suppression.mentions import STRETCH_PATTERNS, mentions

_SLICE_ROWS = 50_000
_JSON_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?|[0-9]++(?:\.[0-9]++)?')
# The pipeline's own ids and hashes, whose digits could pass for a phone number.
_GENERATED = re.compile(
    r"(?:other_)?(?:listing|lead|organisation|run|export)_ids?|(?:\w+_)?markers?"
)


def holding(texts: pl.Series, blocklist: Blocklist) -> pl.Series:
    """For each text or list of texts, whether it holds a listed contact."""
    return _holding(texts, _suspects([texts], blocklist), blocklist)


def rows_holding(frame: pl.DataFrame, blocklist: Blocklist) -> pl.Series:
    columns = _text_columns(frame)
    suspects = _suspects(columns, blocklist)
    flags = pl.repeat(False, frame.height, eager=True)
    for column in columns:
        flags |= _holding(column, suspects, blocklist)
    return flags


def markers_in(frame: pl.DataFrame) -> pl.Series:
    """The marker of everything in `frame` that could be a contact."""
    found = {
        (kind, value)
        for kind, stretch in _stretches(_text_columns(frame), list(ContactKind))
        for _, _, value in mentions(stretch, kind)
    }
    return pl.Series([each for contact in found for each in markers_of(*contact)], dtype=pl.String)


def redact_frame(
    frame: pl.DataFrame, blocklist: Blocklist, replacement: str = REDACTED
) -> pl.DataFrame:
    """`frame` without the listed contacts, or the same object if it holds none."""
    columns = _text_columns(frame)
    suspects = _suspects(columns, blocklist)
    changed = []
    for column in columns:
        held = _holding(column, suspects, blocklist)
        if held.any():
            values = column.filter(held).to_list()
            cleaned = [redact_value(value, blocklist, replacement) for value in values]
            positions = (held.cum_sum().cast(pl.Int64) - 1).clip(lower_bound=0)
            spread = pl.Series(column.name, cleaned, dtype=column.dtype).gather(positions)
            changed.append(spread.zip_with(held, column))
    return frame.with_columns(changed) if changed else frame


def without_columns(rows: pl.DataFrame, names: Collection[str], where: pl.Series) -> pl.DataFrame:
    """`rows` with some columns blank in some rows, or the same object if there are none."""
    if not where.any():
        return rows
    return rows.with_columns(pl.when(~where).then(name).alias(name) for name in names)


def redact_value(value: object, blocklist: Blocklist, replacement: str = REDACTED) -> object:
    """A text, or any nest of lists and mappings, without the listed contacts."""
    if isinstance(value, str):
        if _is_json(value):
            return redact_json(value, blocklist, replacement)
        return blocklist.remainder(value, replacement)
    if isinstance(value, tuple):
        return tuple(redact_value(item, blocklist, replacement) for item in value)
    if isinstance(value, list):
        pairs = ((item, redact_value(item, blocklist, replacement)) for item in value)
        return [new for old, new in pairs if new is not None or old is None]
    if isinstance(value, dict):
        return {
            blocklist.redact(str(key), replacement): redact_value(item, blocklist, replacement)
            for key, item in value.items()
        }
    return None if isinstance(value, int | float) and blocklist.found_in(str(value)) else value


def redact_json(text: str, blocklist: Blocklist, replacement: str = REDACTED) -> str:
    """JSON, or whole lines of it, with its layout kept and each erased value made null."""

    def redact_scalar(scalar: re.Match[str]) -> str:
        if not blocklist.found_in(scalar[0]):
            return scalar[0]
        if not scalar[0].startswith('"'):
            return "null"
        if is_key := scalar[1]:
            return blocklist.redact(scalar[0].removesuffix(is_key), replacement) + is_key
        if not _is_json(f"[{scalar[0]}]"):
            return blocklist.redact(scalar[0], replacement)
        value = redact_value(json.loads(scalar[0]), blocklist, replacement)
        return json.dumps(value, ensure_ascii=scalar[0].isascii())

    return _JSON_SCALAR.sub(redact_scalar, text)


def _is_json(text: str) -> bool:
    if not text.startswith(("{", "[")):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _text_columns(frame: pl.DataFrame) -> list[pl.Series]:
    return [
        column
        for column in frame.iter_columns()
        if column.dtype in (pl.String, pl.List(pl.String)) and not _GENERATED.fullmatch(column.name)
    ]


def _joined(column: pl.Series) -> pl.Series:
    return column if column.dtype == pl.String else column.list.join("\n")


def _stretches(
    columns: Sequence[pl.Series], kinds: Collection[ContactKind]
) -> Iterator[tuple[ContactKind, str]]:
    """What could be a contact, once for a row's columns, which mostly repeat the same host."""
    for offset in range(0, len(columns[0]) if columns and kinds else 0, _SLICE_ROWS):
        texts = pl.concat(_joined(each.slice(offset, _SLICE_ROWS)) for each in columns)
        texts = texts.drop_nulls().unique()
        for kind in STRETCH_PATTERNS.keys() & kinds:
            found = pl.concat(texts.str.extract_all(p).explode() for p in STRETCH_PATTERNS[kind])
            yield from ((kind, stretch) for stretch in found.drop_nulls().unique().to_list())


def _suspects(columns: Sequence[pl.Series], blocklist: Blocklist) -> list[str]:
    return [
        stretch
        for kind, stretch in _stretches(columns, blocklist.markers)
        for _, _, value in mentions(stretch, kind)
        if not blocklist.markers[kind].isdisjoint(markers_of(kind, value))
    ]


def _holding(column: pl.Series, suspects: list[str], blocklist: Blocklist) -> pl.Series:
    if not suspects:
        return pl.repeat(False, len(column), eager=True)
    texts = _joined(column)
    # A suspect is also a part of longer contacts: jane@ of mary.jane@.
    found = filter(blocklist.found_in, texts.filter(texts.str.contains_any(suspects)).unique())
    return texts.is_in(list(found)).fill_null(False)
