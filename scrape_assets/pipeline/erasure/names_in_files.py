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
_SYNTAX = {
    "<": (re.compile(r"<row[ >].*?</row>|<si>.*</si>", re.S), re.compile(r"(?<=>)[^<]+"), ""),
    "{": _JSON,
    "[": _JSON,
}
_TABLE = _LINE, re.compile(r'[^,;\t|"\r\n]+'), ""


def without_names(block: str, opening: str, forgotten: Blocklist) -> str:
    records, values, erased = _SYNTAX.get(opening, _TABLE)

    def in_record(record: re.Match[str]) -> str:
        if not (places := places_in(forgotten, record[0])):
            return record[0]
        # A workbook's shared strings serve every row, and a given name may be another's too.
        is_shared = record[0].startswith("<si>")

        def in_value(value: re.Match[str]) -> str:
            text = "" if value.groupdict().get("key") else _as_read(value[0])
            return (
                erased if is_name_at(forgotten, places, text, needs_surname=is_shared) else value[0]
            )

        return values.sub(in_value, record[0])

    return records.sub(in_record, block)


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
