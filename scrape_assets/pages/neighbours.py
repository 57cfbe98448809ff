"""Leaves out the contacts that a directory's page shows for other businesses than its subject."""

import re
from dataclasses import replace

from scrape_assets.pages.markup import BREAK, readable
from scrape_assets.pages.records import Contacts

_HEADING = re.compile(
    rf"{BREAK}(?![^{BREAK}]{{0,60}}park)[^{BREAK}]{{0,30}}\b"
    r"(?:similar|nearby|related|also (?:like|viewed)|ähnliche|in der nähe|similaires|à proximité"
    rf"|similares|simili|vergelijkbare)\b[^{BREAK}]{{0,30}}{BREAK}",
    re.IGNORECASE,
)
_NOT_DIGIT = re.compile("[^0-9]")
_LAST_DIGITS = 7


def without_neighbours(found: Contacts, text: str) -> Contacts:
    """`found` less what `text` shows only after a heading such as "Similar businesses nearby"."""
    if not (heading := _HEADING.search(text)):
        return found
    own, others = (
        readable(part).lower() for part in (text[: heading.start()], text[heading.end() :])
    )
    own_digits, other_digits = _NOT_DIGIT.sub("", own), _NOT_DIGIT.sub("", others)
    ends = {phone: phone.number[-_LAST_DIGITS:] for phone in found.phones}
    return replace(
        found,
        emails=[each for each in found.emails if each.address in own or each.address not in others],
        phones=[each for each, end in ends.items() if end in own_digits or end not in other_digits],
    )
