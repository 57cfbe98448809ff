"""Blanks a forgotten person's name in a workbook whose cells share their texts, as Excel's do."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from scrape_assets.pipeline.erasure.names_in_files import XML_ROW, values_in, without_values
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.people import is_name_at, names_among, places_in

SHEET, STRINGS = "row", "si"
"""A workbook's parts, by the element that they repeat."""

_STRING = re.compile(r"<((?:\w+:)?si)\s*(?:/>|>.*?</\1>)", re.S)
# A phonetic run spells out the reading of Japanese text, and is not part of it.
_MARKUP = re.compile(r"<((?:\w+:)?rPh)\b.*?</\1>|(?<=>)\s*\n\s*(?=<)|<[^<>]*>", re.S)
_CELL = re.compile(
    r"""(?P<start><(?P<tag>(?:\w+:)?c)\b[^<>]*?)\st=["']s["'](?P<rest>[^<>/]*)>"""
    r"\s*<(?:\w+:)?v>(?P<number>[0-9]+)</(?:\w+:)?v>\s*</(?P=tag)>"
)


class SharedStrings:
    """Holds only the strings that have a forgotten person's place or could be their name."""

    def __init__(self, blocks_of: Callable[[str], Iterable[str]], forgotten: Blocklist) -> None:
        """`blocks_of` reads the parts of one kind, cut between their elements."""

        def strings() -> Iterator[tuple[int, str]]:
            items = (item[0] for block in blocks_of(STRINGS) for item in _STRING.finditer(block))
            return enumerate(html.unescape(_MARKUP.sub("", item)) for item in items)

        self._forgotten = forgotten
        self._places = {n: found for n, text in strings() if (found := places_in(forgotten, text))}
        self._names: dict[int, str] = {}
        self._unused: set[int] = set()
        self.name_somebody = False
        if next(strings(), None) is None:
            return
        places = {place for found in self._places.values() for place in found}
        places.update(place for block in blocks_of(SHEET) for place in places_in(forgotten, block))
        if not places:
            return
        self._names = {n: text for n, text in strings() if is_name_at(forgotten, places, text)}
        self._unused = set(self._names)
        for block in blocks_of(SHEET):
            kept = XML_ROW.sub(self._in_row, block)
            self.name_somebody |= kept != block
            self._unused.difference_update(_numbers(kept))
        self.name_somebody |= bool(self._unused)

    def without_names(self, part: str, blocks: Iterator[str]) -> Iterator[str]:
        numbers = count()

        def in_string(item: re.Match[str]) -> str:
            # Emptied and not removed, since cells name a string by its position.
            return f"<{item[1]}/>" if next(numbers) in self._unused else item[0]

        if not (part and self.name_somebody):
            return blocks
        pattern, blank = (XML_ROW, self._in_row) if part == SHEET else (_STRING, in_string)
        return (pattern.sub(blank, block) for block in blocks)

    def _in_row(self, row: re.Match[str]) -> str:
        places = places_in(self._forgotten, row[0])
        places += [place for number in _numbers(row[0]) for place in self._places.get(number, ())]
        if not places:
            return row[0]
        shared = [self._names.get(number, "") for number in _numbers(row[0])]
        names = names_among(self._forgotten, places, [*shared, *values_in(row[0], "<")])

        def in_cell(cell: re.Match[str]) -> str:
            is_name = self._names.get(int(cell["number"])) in names
            return f"{cell['start']}{cell['rest']}/>" if is_name else cell[0]

        return without_values(_CELL.sub(in_cell, row[0]), "<", names)


def _numbers(markup: str) -> Iterator[int]:
    return (int(cell["number"]) for cell in _CELL.finditer(markup))
