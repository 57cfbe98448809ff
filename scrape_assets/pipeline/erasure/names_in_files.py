"""Blanks a forgotten person's name in those records of a file that are about them."""

import html
import json
import re
from collections.abc import Iterable
from contextlib import suppress

from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.people import names_among, places_in

# By the first character of the file: a record, a value within it, and an erased value.
_LINE = re.compile(r"[^\n]+")
_JSON = _LINE, re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*:)?'), "null"
XML_ROW = re.compile(r"<(?:\w+:)?row[ >].*?</(?:\w+:)?row>", re.S)
_SYNTAX = {"<": (XML_ROW, re.compile(r"(?<=>)[^<]+"), ""), "{": _JSON, "[": _JSON}
_TABLE = _LINE, re.compile(r'[^,;\t|"\r\n]+'), ""


def without_names(block: str, opening: str, forgotten: Blocklist) -> str:
    def in_record(record: re.Match[str]) -> str:
        if not (places := places_in(forgotten, record[0])):
            return record[0]
        names = names_among(forgotten, places, values_in(record[0], opening))
        return without_values(record[0], opening, names)

    return _SYNTAX.get(opening, _TABLE)[0].sub(in_record, block)


def values_in(record: str, opening: str) -> list[str]:
    return list(map(_as_read, _SYNTAX.get(opening, _TABLE)[1].finditer(record)))


def without_values(record: str, opening: str, unwanted: set[str]) -> str:
    _, values, erased = _SYNTAX.get(opening, _TABLE)
    return values.sub(lambda value: erased if _as_read(value) in unwanted else value[0], record)


def _as_read(value: re.Match[str]) -> str:
    text = "" if value.groupdict().get("key") else value[0]
    with suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else html.unescape(text)
    return text


def row_without_names(row: Iterable[object], forgotten: Blocklist) -> list[object]:
    cells = list(row)
    texts = [cell for cell in cells if isinstance(cell, str)]
    names = names_among(forgotten, places_in(forgotten, " ".join(texts)), texts)
    return [None if isinstance(cell, str) and cell in names else cell for cell in cells]
