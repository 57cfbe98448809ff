"""Reads a person's title, or how else a page presents them, from the words around their name."""

import re
from collections.abc import Iterator, Sequence

from scrape_assets.pages.keywords import any_of
from scrape_assets.pages.people.lines import Place
from scrape_assets.pages.people.names import is_given
from scrape_assets.pages.people.roles import MAX_TITLE, Role, read_role, role_ending
from scrape_assets.pages.people.vocabulary import listed, phrase
from scrape_assets.pages.records import Standing

_RUN_BY = phrase("run_by", "$")
_FOUNDED_BY = re.compile(
    rf"\b{any_of(listed('phrases', 'founded'))}(?: \w+){{0,3}} {any_of(listed('phrases', 'by'))}$"
)
_LINK = re.compile(
    r"[\s,:|·•(–—-]*(?:(?:is|ist|est|es|è|é) )?"
    r"(?:(?:the|our|an?|der|die|unsere?|le|la|notre|el|il|de|het|onze|o) |l['’])?"
)
_LISTED_ON = re.compile(rf"(?:[,&/]|\b{any_of(listed('around_roles', 'and'))})\s*$")
_WORDS_OF_A_TITLE = 9


def roles_of(places: Sequence[Place]) -> Iterator[Role | None]:
    """Each place's role. They are in the page's order, since a label may cover several names."""
    cards = [
        (_card_role(p.previous), _card_role(p.following))
        for p in places
        if p.is_alone and p.candidate.is_known
    ]
    # A title between two names is the one's or the other's, the same way throughout a page.
    is_title_first = sum(bool(above) - bool(below) for above, below in cards) > 0
    last: tuple[Place, Role] | None = None
    for place in places:
        label = _label(place) or (last[1] if last and _continues(last[0], place) else None)
        last = (place, label) if label else None
        found = [label, _apposition(place), _by_verb(place)]
        if place.is_alone and not label:
            found.append(_card_role(place.previous if is_title_first else place.following))
        yield max(filter(None, found), key=lambda role: role.standing, default=None)


def _label(place: Place) -> Role | None:
    if not place.opens_line:
        # Any words may follow a job in a heading.
        is_sure = place.candidate.is_known or place.before.endswith((":", ",", "."))
        return role_ending(place.before) if is_sure or is_given(place.candidate.name.full) else None
    return role_ending(place.previous) if place.previous.endswith(":") else None


def _continues(earlier: Place, place: Place) -> bool:
    """Whether the name is the next of a list."""
    if earlier.line_start != place.line_start:
        is_next_line = earlier.candidate.name.full in place.previous and earlier.is_alone
        return is_next_line and place.is_alone
    gap = place.candidate.start - earlier.candidate.end
    return gap < 0 or (gap <= len(", and ") and bool(_LISTED_ON.search(place.before)))


def _apposition(place: Place) -> Role | None:
    link = _LINK.match(place.after)
    # Without a comma or the like, what follows in a sentence is its verb.
    if not link or not (link[0] or place.is_set_apart):
        return None
    return read_role(re.split(r"(?<=\w{3})[.!?;](?: |$)", place.after[link.end() :])[0])


def _by_verb(place: Place) -> Role | None:
    before = place.plain_before[-60:]
    if _FOUNDED_BY.search(before):
        return Role("", Standing.FOUNDER)
    return Role("", Standing.SENIOR) if _RUN_BY.search(before) else None


def _card_role(line: str) -> Role | None:
    """A line that is a title, or that opens with some and goes on after a comma."""
    line = line.strip("()–—- ")
    role = read_role(line) if not line.endswith((":", "?", "!")) else None
    is_whole = len(line) <= MAX_TITLE and len(line.split()) <= _WORDS_OF_A_TITLE
    if role and (is_whole or ("," in line[:30] and len(role.title.split()) <= 3)):
        return role
    return None
