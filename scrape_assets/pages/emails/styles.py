"""Finds addresses in the CSS `content` of `::before` and `::after` rules."""

import re
from collections.abc import Iterator

from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.sighting import Method, Sighting, sighting_at
from scrape_assets.pages.emails.syntax import addresses_in

_CONTENT = re.compile(r"""content\s*+:\s*+["']([^"'@\\]{0,64}+(?:@|\\0{0,4}40)[^"']{0,200}+)["']""")
_SELECTOR = re.compile(r"[.#]([\w-]{1,60}+)[^.#{},]{0,20}:(?:before|after)\s*+\{[^{}]*+$")
_SELECTOR_REACH = 200
# Each costs a search of the page.
_MAX_RULES = 20
_ESCAPE = re.compile(r"\\0{0,4}([2-7][0-9a-fA-F]) ?")


def style_addresses(document: Document) -> Iterator[Sighting]:
    """The addresses in rules whose class or id is used on the page."""
    for name, text in generated_texts(document):
        for address in addresses_in(text):
            if element := re.search(rf"""["' =]{re.escape(name)}["' >]""", document.markup):
                start = document.markup.rfind("<", 0, element.start())
                yield sighting_at(document, max(start, 0), address, Method.STYLE_SHEET)


def generated_texts(document: Document) -> list[tuple[str, str]]:
    """A class or id and its text, for the first rules whose text has an at sign."""
    found = []
    for sheet in document.raw_elements("style"):
        for rule in _CONTENT.finditer(sheet.content):
            start = max(rule.start() - _SELECTOR_REACH, 0)
            if selector := _SELECTOR.search(sheet.content, start, rule.start()):
                found.append(
                    (selector[1], _ESCAPE.sub(lambda code: chr(int(code[1], 16)), rule[1]))
                )
            if len(found) == _MAX_RULES:
                return found
    return found
