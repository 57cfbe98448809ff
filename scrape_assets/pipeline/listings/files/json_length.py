"""Counts a JSON file's records in C parsers, several times faster than they are read."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TextIO

import ijson

from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.json_text import (
    JsonRecords,
    Place,
    line_records,
    standard,
    uncut,
)
from scrape_assets.pipeline.listings.files.length import exceeds_limit, has_many, has_many_lines
from scrape_assets.pipeline.listings.files.records import is_row

_CHUNK_CHARS = 1 << 14


def has_too_many_lines(path: Path, encoding: str) -> bool:
    if not has_many_lines(path):
        return False
    with path.open(encoding=encoding, newline="") as file:
        return exceeds_limit(chain.from_iterable(_by_lines(file)))


def has_too_many_records(
    path: Path, encoding: str, place: Place | None, *, mark: bytes = b"{", skipped: int = 0
) -> bool:
    """`mark` is a byte of which there is one for each record, or more."""
    if not has_many(path, mark):
        return False
    with path.open(encoding=encoding, newline="") as file:
        if place is None:
            return exceeds_limit(map(_counts, JsonRecords(file)), skipped=skipped)
        return exceeds_limit(map(is_row, _values_at(place, file)), skipped=skipped)


def _counts(record: tuple[int, object] | RejectedRow) -> bool:
    return isinstance(record, RejectedRow) or is_row(record[1])


def _by_lines(file: TextIO) -> Iterator[Iterator[bool]]:
    """Whether each line is a row, a chunk at a time."""
    while chunk := file.read(_CHUNK_CHARS) + file.readline(limits.ROW_CHARS):
        lines = list(filter(None, chunk.replace("\r", "\n").split("\n")))
        values = []
        with suppress(ValueError, RecursionError):
            values = json.loads(f"[{','.join(lines)}]")
        if len(values) == len(lines):
            yield map(is_row, values)
        else:
            yield map(_counts, line_records((0, line) for line in lines))


def _values_at(place: Place, file: TextIO) -> Iterator[object]:
    """They end early at a fault, which is for the reader to report."""
    source = _StandardJson(file)
    parse = ijson.kvitems if place.is_by_id else ijson.items
    found = parse(source, place.prefix, multiple_values=True, allow_comments=True, use_float=True)
    with suppress(ijson.JSONError, ArithmeticError, SystemError):
        for each in found:
            source.record_chars = 0
            yield each[1] if place.is_by_id else each


class _StandardJson:
    """The file as ijson can take it. It ends at a record that is too large to hold."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.record_chars = 0

    def read(self, size: int) -> bytes:
        text = self._file.read(size)
        self.record_chars += len(text)
        if not text or self.record_chars > limits.ROW_CHARS:
            return b""
        return standard(uncut(text, self._file))
