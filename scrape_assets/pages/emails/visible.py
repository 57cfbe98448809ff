"""Finds addresses in visible text, reading outwards from each `@` or spelled-out "at"."""

import re
import unicodedata
from collections.abc import Container, Iterator
from itertools import islice

from scrape_assets.pages.document import CONTEXT, MAX_SIGHTINGS, Document
from scrape_assets.pages.emails import spelling
from scrape_assets.pages.emails.edges import domain_part, local_part, unmarked
from scrape_assets.pages.emails.masks import DECOY, unmasked_text
from scrape_assets.pages.emails.sighting import Method, Sighting
from scrape_assets.pages.emails.syntax import has_known_ending
from scrape_assets.pages.keywords import words
from scrape_assets.pages.markup import ENTITY_AT, INLINE, JOIN
from scrape_assets.pages.word_search import Searchable

_REACH = 160
_BEFORE_A_HANDLE = words("follow us instagram insta ig twitter x tiktok threads bluesky facebook")
_INVISIBLE = re.compile(f"[{JOIN}{DECOY}\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_SPACE_AT_DOT = re.compile(r"(?<=\w)(?: \.|\. )(?=(?:com|net|org|edu|de|nl|ch|fr)\b)")
_GAP = f" {INLINE}"
# Followed by something that can be a domain, so that runs of signs cost nothing.
_THEN_NAME = rf"(?=[{_GAP}{JOIN}{DECOY}\u200b-\u200d\xad]{{0,8}}+\w[^@{ENTITY_AT}\x02]{{2}})"
_SIGNS = {
    sign: (re.compile(sign + _THEN_NAME), method)
    for sign, method in (
        ("@", Method.TEXT),
        (ENTITY_AT, Method.ENTITIES),
        ("＠", Method.FULL_WIDTH),
        ("﹫", Method.FULL_WIDTH),
    )
}
_SPELLINGS = {
    first: (pattern, Method.SPELLED)
    for first, pattern in (
        spelling.BRACKETED_AT | spelling.STAR_AT | spelling.EXPLAINED_AT | {"_": spelling.JOINED_AT}
    ).items()
}


def visible_addresses(document: Document, known: Container[str]) -> Iterator[Sighting]:
    """Plain, split, spelled and full-width addresses. `known` are those that links give."""
    text = unmasked_text(document)
    lower, searchable = document.lower_text, document.searchable_text
    if text is not document.text:
        lower = text.replace("İ", "i").lower()
        searchable = Searchable(lower)
    searches = [
        (pattern.finditer(lower), method)
        for first, (pattern, method) in (_SIGNS | _SPELLINGS).items()
        if first in lower
    ]
    for signs, method in [*searches, (spelling.bare_signs(lower, searchable), Method.SPELLED_BARE)]:
        for sign in islice(signs, MAX_SIGHTINGS):
            if sighting := _around(text, sign.start(), sign.end(), method, document, known):
                yield sighting


def _around(
    text: str, start: int, end: int, method: Method, document: Document, known: Container[str]
) -> Sighting | None:
    left, right = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    before, after = _INVISIBLE.sub("", left), _INVISIBLE.sub("", right)
    if method is Method.FULL_WIDTH:
        before, after = (unicodedata.normalize("NFKC", each) for each in (before, after))
    spaces = unmarked(before).endswith(" "), unmarked(after).startswith(" ")
    is_spelled = method in (Method.SPELLED, Method.SPELLED_BARE)
    before, after = before.rstrip(_GAP), after.lstrip(_GAP)

    domain, has_spelled_dot = _domain(after, document, may_be_spelled=is_spelled or any(spaces))
    if has_spelled_dot or is_spelled or "]" in before or ")" in before:
        before = spelling.with_dots(before, loose=has_spelled_dot)
    local = local_part(before, unmarked(domain), known)
    # `<b>Instagram</b>@acme.studio` is a handle, and `2(a) acme.org` a clause.
    is_handle = left.endswith(INLINE) and local.lower() in _BEFORE_A_HANDLE
    if not local or not domain or is_handle or (is_spelled and local.isdigit()):
        return None
    address = f"{unmarked(local)}@{unmarked(domain)}".replace("’", "'")
    lead = before[: len(before) - len(local)]

    is_weak = not is_spelled or spelling.WEAK_AT.match(text, start)
    if method is Method.SPELLED_BARE or (any(spaces) and is_weak):
        sign = text[start:end].strip(_GAP)
        is_spaced = spaces[1] or text[end - 1] == " "
        # `find us @acme.studio` is a handle, and `Book at acme.org` is prose.
        is_marked = has_spelled_dot or (sign.lower() != "at" and is_spaced)
        if address.lower() not in known and not spelling.reads_as_address(
            lead, unmarked(local), unmarked(domain), is_marked=is_marked or sign == "AT"
        ):
            return None
        method = Method.DECOY if right.startswith(DECOY) else Method.SPELLED_BARE
    elif has_spelled_dot:
        method = Method.SPELLED
    elif not method.is_disguise:
        method = _plain_method(address, left, right, method)
    far = text[max(start - _REACH - CONTEXT, 0) : max(start - _REACH, 0)]
    written = before[len(lead) :] + " " * spaces[0] + text[start : end + CONTEXT]
    return Sighting(address, method, (far + lead)[-CONTEXT:], written)


def _domain(after: str, document: Document, *, may_be_spelled: bool) -> tuple[str, bool]:
    """The domain that starts `after`, and whether one of its dots was spelled."""
    literal = domain_part(after, document)
    is_whole = has_known_ending(unmarked(literal))
    if is_whole and not may_be_spelled:
        return literal, False
    if not may_be_spelled and _SPACE_AT_DOT.match(after, len(literal)):
        after = _SPACE_AT_DOT.sub(".", after, count=1)
    respelled = domain_part(spelling.with_dots(after, loose=not is_whole), document)
    return respelled, respelled != literal


def _plain_method(address: str, left: str, right: str, method: Method) -> Method:
    """Whether markup or hidden text stood inside the address."""
    written = f"{left}@{right}".replace("’", "'")
    if address in written:
        return method
    shown = _INVISIBLE.sub(lambda mark: DECOY if mark[0] == DECOY else "", written)
    return Method.SPLIT if address in unmarked(shown) else Method.DECOY
