"""JSON, JSON Lines and GeoJSON, read a record at a time.

The standard library decodes every key and record. This module only steps from one to the next,
so that a large file is never loaded whole and each record keeps its line number.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit
from scrape_assets.pipeline.listings.files.records import Record
from scrape_assets.pipeline.listings.files.table import header_score
from scrape_assets.pipeline.listings.files.text import numbered_lines
from scrape_assets.pipeline.listings.files.vocabulary import meaning_of

_DECODER = json.JSONDecoder(strict=False)
# Keys under which an object holds the file's records, whatever else it has.
_LIST_KEYS = frozenset(
    {"features", "elements", "data", "results", "items", "records", "rows", "places"}
    | {"businesses", "listings", "leads", "companies"}
)
_METADATA_KEYS = frozenset({"columns", "fields", "errors", "warnings", "links"})
# Comments, and the fence around a block copied from a chat or a README.
_COMMENT_MARKS = ("#", "//", "```")
_START = re.compile(
    r"(?:[\s\ufeff\x1e]|(?:#|//|```)[^\r\n]*+)*+"
    r"""(?:\{\s*(?:["}'/]|$)|\[\s*(?:[\[\]{"/]|$|(?:null|[0-9]+)\s*[,\]]))"""
)
_SPACE = re.compile(r"(?:[\s\ufeff\x1e\x1a]+|(?:#|//?|`)[^\r\n]*)+")
# A list that starts with objects or rows, or is empty.
_LIST_OF_RECORDS = re.compile(r"\[\s*([{\[]|\])")


def looks_like_json(head: str) -> bool:
    return bool(_START.match(head))


class JsonRecords:
    """The records of a file: a list, a list of pages, a list in an object, or JSON Lines."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._line = 1
        self.is_lines = self._is_json_lines()
        self.envelope: dict[str, object] = {}
        """The members, read so far, of the object around the records."""

    def __iter__(self) -> Iterator[Record | RejectedRow]:
        self._file.seek(0)
        if self.is_lines:
            yield from self._lines()
            return
        while first := self._peek():
            if first == "[":
                yield from self._array(depth=1)
            elif first == "{":
                yield from self._object(depth=1)
            else:
                raise self._invalid("expected a list or an object")

    def _is_json_lines(self) -> bool:
        self._file.seek(0)
        raw = iter(lambda: self._file.readline(limits.ROW_CHARS), "")
        lines = (line.strip("\ufeff\x1e \t") for line in raw)
        top = list(islice((line.strip() for line in lines if _is_content(line)), 3))
        whole = [isinstance(value, dict) and not _is_page(value) for value in map(_parsed, top)]
        # A broken first line does not make it another format.
        return len(top) > 1 and (whole[0] or (all(whole[1:]) and not _opens_document(top[0])))

    def _lines(self) -> Iterator[Record | RejectedRow]:
        for number, line in numbered_lines(self._file):
            if text := line.strip("\ufeff\x1e \t\r\n\x1a"):
                try:
                    yield number, _DECODER.decode(text.removesuffix(","))
                except ValueError:
                    yield RejectedRow("is not valid JSON", {"text": text}, number)
                except RecursionError:
                    raise past_limit("nesting", limits.NESTING, "levels", number) from None

    def _array(self, depth: int) -> Iterator[Record]:
        for _ in self._members("]", depth):
            if self._peek() == "[" and _LIST_OF_RECORDS.match(self._text, self._at):
                yield from self._array(depth + 1)
            elif (record := (self._line, self._value()))[1] is not None:
                yield record

    def _object(self, depth: int) -> Iterator[Record]:
        """The records inside an object, or the object itself if it holds none."""
        line, members, is_envelope = self._line, dict[str, object](), False
        if depth == 1:
            self.envelope = members
        for _ in self._members("}", depth):
            key = self._value()
            if not isinstance(key, str) or self._peek() != ":":
                raise self._invalid("expected a key and a colon")
            self._skip(1)
            if key in _LIST_KEYS and self._peek() == "{":
                is_envelope = True
                yield from self._object(depth + 1)
            elif self._peek() == "[" and self._holds_records(key, members):
                is_envelope = True
                yield from self._array(depth + 1)
            else:
                members[key] = self._value()
        if not is_envelope:
            yield from ((line, value) for value in _records_in(members))

    def _holds_records(self, key: str, earlier: dict[str, object]) -> bool:
        """Whether the list that starts here, under `key`, holds the file's records."""
        start = _LIST_OF_RECORDS.match(self._text, self._at)
        if key in _LIST_KEYS:
            return bool(start)
        # In a record of its own, a list would be its reviews or its opening hours.
        if any(map(_is_name, earlier)):
            return False
        if key.lower() in ("urls", "domains", "websites") and not earlier:
            return True
        is_field = meaning_of(key) or key in _METADATA_KEYS
        return bool(start and start[1] != "]") and not is_field

    def _members(self, closer: str, depth: int) -> Iterator[None]:
        """Stop at each member of the list or object that starts here."""
        if depth > limits.NESTING:
            raise past_limit("nesting", limits.NESTING, "levels", self._line)
        self._skip(1)
        while self._peek() != closer:
            yield
            if self._peek() == ",":
                self._skip(1)
            elif self._peek() != closer:
                raise self._invalid(f"expected ',' or '{closer}'")
        self._skip(1)

    def _value(self) -> object:
        self._peek()
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            reached = len(self._text) if "Unterminated" in error.msg else error.pos
            self._check_length(reached)
            self._skip(error.pos - self._at)
            raise self._invalid(error.msg.lower().removesuffix(" at")) from None
        except RecursionError:
            raise past_limit("nesting", limits.NESTING, "levels", self._line) from None
        except ValueError:
            raise self._invalid("a number is too long") from None
        self._check_length(end)
        self._skip(end - self._at)
        return value

    def _check_length(self, end: int) -> None:
        if end - self._at > limits.ROW_CHARS:
            raise past_limit("the record", limits.ROW_CHARS, "characters", self._line)

    def _invalid(self, cause: str) -> UnreadableError:
        if not self._peek():
            cause = "it ends early, so it may not have been saved whole"
        return UnreadableError(f"line {self._line}: is not valid JSON ({cause})")

    def _peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            # The longest record allowed always lies ahead whole.
            while len(self._text) - self._at <= limits.ROW_CHARS and (
                more := self._file.read(limits.ROW_CHARS // 4)
            ):
                self._text, self._at = self._text[self._at :] + more, 0
            if not (space := _SPACE.match(self._text, self._at)):
                return self._text[self._at : self._at + 1]
            self._skip(len(space[0]))

    def _skip(self, count: int) -> None:
        self._line += self._text.count("\n", self._at, self._at + count)
        self._at += count


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(_COMMENT_MARKS)


def _opens_document(line: str) -> bool:
    whole = _parsed(line) is not None
    return whole or line.startswith("[") or line.endswith(("[", "{", ":", "},"))


def _records_in(members: dict[str, object]) -> list[object]:
    """The records in an object without a list of them: by id, by column, or just itself."""
    # A list with a title. Unlike a business with a list of reviews, it has no contact fields.
    if header_score(list(members), {}) <= 1:
        for value in (each for each in members.values() if isinstance(each, list) and each):
            if isinstance(value[0], dict) and header_score(list(value[0]), {}) > 1:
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
