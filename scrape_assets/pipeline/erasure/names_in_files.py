"""Blanks a forgotten person's name in those records of a file that are about them."""

import html
import json
import re
from collections.abc import Iterable
from contextlib import suppress

from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.people import is_name_at, places_in

# By the first character of the file: a record, a value within it, and an erased value.
_LINE = re.compile(r"[^\n]+")
_JSON = _LINE, re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*:)?'), "null"
XML_ROW = re.compile(r"<(?:\w+:)?row[ >].*?</(?:\w+:)?row>", re.S)
_SYNTAX = {"<": (XML_ROW, re.compile(r"(?<=>)[^<]+"), ""), "{": _JSON, "[": _JSON}
_TABLE = _LINE, re.compile(r'[^,;\t|"\r\n]+'), ""


def without_names(block: str, opening: str, forgotten: Blocklist) -> str:
    def in_record(record: re.Match[str]) -> str:
        return record_without_names(record[0], opening, forgotten, places_in(forgotten, record[0]))

    return _SYNTAX.get(opening, _TABLE)[0].sub(in_record, block)


def record_without_names(record: str, opening: str, forgotten: Blocklist, places: list[str]) -> str:
    _, values, erased = _SYNTAX.get(opening, _TABLE)

    def in_value(value: re.Match[str]) -> str:
        text = "" if value.groupdict().get("key") else _as_read(value[0])
        return erased if is_name_at(forgotten, places, text) else value[0]

    return values.sub(in_value, record) if places else record


def _as_read(value: str) -> str:
    with suppress(ValueError):
        return str(json.loads(value)) if value.startswith('"') else html.unescape(value)
    return value


def row_without_names(row: Iterable[object], forgotten: Blocklist) -> list[object]:
    cells = list(row)
    places = places_in(forgotten, " ".join(cell for cell in cells if isinstance(cell, str)))
    return [
        None if places and isinstance(cell, str) and is_name_at(forgotten, places, cell) else cell
        for cell in cells
    ]
