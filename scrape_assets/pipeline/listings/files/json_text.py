"""JSON, JSON Lines and GeoJSON, read a record at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice, takewhile
from typing import Any, TextIO

import ijson

from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit
from scrape_assets.pipeline.listings.files.records import Record
from scrape_assets.pipeline.listings.files.table import header_score
from scrape_assets.pipeline.listings.files.text import numbered_lines
from scrape_assets.pipeline.listings.files.vocabulary import meaning_of

_Event = tuple[str, Any]
"""What ijson met, such as `start_map` or `string`, and its value."""
_Path = tuple[str, ...]
"""The keys that lead to a value, with `item` for each list."""

_DECODER = json.JSONDecoder(strict=False)
# Keys under which an object holds the file's records, whatever else it has.
_LIST_KEYS = frozenset(
    {"features", "elements", "data", "results", "items", "records", "rows", "places"}
    | {"businesses", "listings", "leads", "companies"}
)
_METADATA_KEYS = frozenset({"columns", "fields", "errors", "warnings", "links"})
# Comments, and the fence around a block copied from a chat or a README.
_COMMENT_MARKS = ("#", "//", "```")
_PADDING = "\ufeff\x1e\x1a \t\r\n"
_START = re.compile(
    r"(?:[\s\ufeff\x1e]|(?:#|//|```)[^\r\n]*+)*+"
    r"""(?:\{\s*(?:["}'/]|$)|\[\s*(?:[\[\]{"/]|$|(?:null|[0-9]+)\s*[,\]]))"""
)
# Python writes a missing number as NaN, which ijson refuses. Strings get their NaN back.
_NAN_AS_NULL = "null/*NaN*/"
# ijson misreads half a surrogate pair, which a cut-off emoji leaves.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_OPENERS, _CLOSERS = ("start_map", "start_array"), ("end_map", "end_array")
_ENDS_EARLY = "it ends early, so it may not have been saved whole"
_CHUNK_CHARS = 1 << 16


def looks_like_json(head: str) -> bool:
    return bool(_START.match(head))


@dataclass(frozen=True, slots=True)
class Place:
    """Where a document has its records."""

    prefix: str
    """In ijson's notation, such as `features.item`."""
    is_by_id: bool = False
    """Whether they are the members of the object there."""


class JsonRecords:
    """The records of a file: a list, a list of pages, a list in an object, or JSON Lines."""

    def __init__(
        self, file: TextIO, check_by_id: Callable[[Place], None] = lambda place: None
    ) -> None:
        """An object of records by id is read whole, so `check_by_id` sees a large one first."""
        self._file = file
        self._check_by_id = check_by_id
        self._events = self._parse()
        self._line = 0
        self._record_chars = 0
        self.is_lines = self._is_json_lines()
        self.envelope: dict[str, object] = {}
        """The members, read so far, of the object around the records."""
        self.place: Place | None = None
        """Of the latest record, if it is one that ijson can address."""

    def __iter__(self) -> Iterator[Record | RejectedRow]:
        self._file.seek(0)
        if self.is_lines:
            yield from line_records(numbered_lines(self._file))
            return
        for kind, _ in self._events:
            if kind == "start_array":
                yield from self._list_records(self._children(), ("item",))
            elif kind == "start_map":
                yield from self._object_records(())
            else:
                raise self._invalid("expected a list or an object")

    def _is_json_lines(self) -> bool:
        self._file.seek(0)
        raw = iter(lambda: self._file.readline(limits.ROW_CHARS), "")
        lines = (line.strip(_PADDING) for line in raw)
        top = list(islice((line for line in lines if _is_content(line)), 3))
        whole = [isinstance(value, dict) and not _is_page(value) for value in map(_parsed, top)]
        # A broken first line does not make it another format.
        return len(top) > 1 and (whole[0] or (all(whole[1:]) and not _opens_document(top[0])))

    def _list_records(self, items: Iterator[_Event], path: _Path) -> Iterator[Record]:
        depth, place = len(path), Place(".".join(path))
        self._check_depth(depth)
        for event in items:
            line, self._record_chars, self.place = self._line, 0, place
            if event[0] != "start_array":
                if (value := self._value(event, depth)) is not None:
                    yield line, value
                continue
            first, inner = self._peeked_children()
            if first is None or first in _OPENERS:
                yield from self._list_records(inner, (*path, "item"))
            else:
                yield line, [self._value(each, depth + 1) for each in inner]

    def _object_records(self, path: _Path) -> Iterator[Record]:
        """The records inside an object, or the object itself if it holds none."""
        depth, prefix, by_id = len(path) + 1, ".".join(path), None
        self._check_depth(depth)
        line, members, is_envelope = self._line, dict[str, object](), False
        if depth == 1:
            self.envelope = members
        for key in self._keys():
            event, self._record_chars = next(self._events), 0
            if event[0] == "start_map" and key in _LIST_KEYS:
                is_envelope = True
                yield from self._object_records((*path, key))
            elif event[0] == "start_array":
                first, items = self._peeked_children()
                if _holds_records(key, first, members):
                    is_envelope = True
                    yield from self._list_records(items, (*path, key, "item"))
                else:
                    members[key] = [self._value(each, depth + 1) for each in items]
            else:
                members[key] = self._value(event, depth)
            # Too wide to be a record itself.
            if len(members) == limits.COLUMNS + 1 and not (is_envelope or by_id):
                self._check_by_id(by_id := Place(prefix, is_by_id=True))
        if not is_envelope:
            records = _records_in(members)
            self.place = Place(prefix) if records and records[0] is members else by_id
            yield from ((line, value) for value in records)

    def _children(self) -> Iterator[_Event]:
        """The first event of each item, or each key, of the list or object that was just opened."""
        return takewhile(lambda event: event[0] not in _CLOSERS, self._events)

    def _keys(self) -> Iterator[str]:
        return (key.replace(_NAN_AS_NULL, "NaN") for _, key in self._children())

    def _peeked_children(self) -> tuple[str | None, Iterator[_Event]]:
        children = self._children()
        first = next(children, None)
        return (first[0], chain([first], children)) if first else (None, children)

    def _value(self, event: _Event, depth: int) -> object:
        kind, value = event
        if kind == "string":
            return value.replace(_NAN_AS_NULL, "NaN")
        if kind not in _OPENERS:
            return float(value) if isinstance(value, Decimal) else value
        self._check_depth(depth + 1)
        if kind == "start_array":
            return [self._value(each, depth + 1) for each in self._children()]
        return {key: self._value(next(self._events), depth + 1) for key in self._keys()}

    def _check_depth(self, depth: int) -> None:
        if depth > limits.NESTING:
            raise past_limit("nesting", limits.NESTING, "levels", self._line)

    def _parse(self) -> Iterator[_Event]:
        """ijson reports no positions, so it is fed at most a line at a time."""
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, allow_comments=True)
        starts_line = True
        try:
            while text := self._file.readline(_CHUNK_CHARS):
                text = uncut(text, self._file)
                self._line += starts_line
                self._record_chars += len(text)
                if self._record_chars > limits.ROW_CHARS:
                    raise past_limit("the record", limits.ROW_CHARS, "characters", self._line)
                is_comment = starts_line and text.lstrip(_PADDING).startswith(("#", "`"))
                starts_line = text[-1] in "\r\n"
                parser.send(b"\n" if is_comment else standard(text))
                yield from events
                events.clear()
            parser.close()
            yield from events
        except ijson.JSONError as error:
            cause = str(error).partition(": ")[2].partition("\n")[0].rstrip(".")
            raise self._invalid(_ENDS_EARLY if cause == "premature EOF" else cause) from None
        except (ArithmeticError, SystemError):
            raise self._invalid("a number is too long") from None

    def _invalid(self, cause: str) -> UnreadableError:
        return UnreadableError(f"line {self._line}: is not valid JSON ({cause})")


def line_records(lines: Iterable[tuple[int, str]]) -> Iterator[Record | RejectedRow]:
    for number, line in lines:
        if text := line.strip(_PADDING):
            try:
                yield number, _DECODER.decode(text.removesuffix(","))
            except ValueError:
                yield RejectedRow("is not valid JSON", {"text": text}, number)
            except RecursionError:
                raise past_limit("nesting", limits.NESTING, "levels", number) from None


def uncut(text: str, file: TextIO) -> str:
    """`text`, read on until it cannot end in half a NaN or half an escape."""
    while text[-1] not in '", \r\n' and len(text) <= limits.ROW_CHARS and (more := file.read(1)):
        text += more
    return text


def standard(text: str) -> bytes:
    """A piece of the file, without what other programs write into JSON and ijson refuses."""
    text = text.lstrip("\ufeff\x1e").rstrip("\x1a").replace("\r", "\n")
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: "?" if escape[1] else escape[0], text)
    # To ijson, no bytes mean the end of the file.
    return text.replace("NaN", _NAN_AS_NULL).encode() or b"\n"


def _holds_records(key: str, first_item: str | None, earlier: dict[str, object]) -> bool:
    """Whether the list under `key` holds the file's records, going by how it starts."""
    if key in _LIST_KEYS:
        return first_item is None or first_item in _OPENERS
    # In a record of its own, a list would be its reviews or its opening hours.
    if any(map(_is_name, earlier)):
        return False
    if key.lower() in ("urls", "domains", "websites") and not earlier:
        return True
    return first_item in _OPENERS and not meaning_of(key) and key not in _METADATA_KEYS


def _is_content(line: str) -> bool:
    return bool(line) and not line.startswith(_COMMENT_MARKS)


def _opens_document(line: str) -> bool:
    whole = _parsed(line) is not None
    return whole or line.startswith("[") or line.endswith(("[", "{", ":", "},"))


def _records_in(members: dict[str, object]) -> list[object]:
    """The records in an object without a list of them: by id, by column, or just itself."""
    # A list with a title. Unlike a business with a list of reviews, it has no contact fields.
    if header_score(list(members), {}) <= 1:
        for value in members.values():
            first = value[0] if isinstance(value, list) and value else None
            if (
                isinstance(value, list)
                and isinstance(first, dict)
                and header_score(list(first), {}) > 1
            ):
                return value
    parts = [value for value in members.values() if isinstance(value, dict | list)]
    if len(parts) < len(members):
        return [members]
    if not any(map(_is_name, members)):
        by_id = all(isinstance(part, dict) for part in parts) and not any(map(meaning_of, members))
        return list(parts) if by_id else [members]
    # As pandas writes a table by default: {"name": {"0": "Acme"}, "city": {"0": "York"}}.
    rows: dict[object, dict[str, object]] = {}
    for header, part in zip(members, parts, strict=True):
        for key, cell in part.items() if isinstance(part, dict) else enumerate(part):
            rows.setdefault(key, {})[header] = cell
    return list(rows.values())


def _is_name(key: str) -> bool:
    meaning = meaning_of(key)
    return key == "title" or bool(meaning and meaning.field == "name" and not meaning.weak)


def _parsed(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def _is_page(record: dict[str, object]) -> bool:
    """Whether `record` is a page of records rather than one."""
    lists = (record.get(key) for key in _LIST_KEYS)
    has_list = any(isinstance(each, list) and each and isinstance(each[0], dict) for each in lists)
    return has_list and "name" not in record
