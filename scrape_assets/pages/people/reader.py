"""Reads the people that one page names. Who runs the business is judged over all of its pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from scrape_assets.pages.document import Document
from scrape_assets.pages.keywords import latin_letters
from scrape_assets.pages.markup import BREAK
from scrape_assets.pages.people.lines import Place
from scrape_assets.pages.people.names import (
    CAPITALISED,
    Candidate,
    candidates,
    name_signs,
    no_names,
    split_name,
)
from scrape_assets.pages.people.outsiders import Outsiders, is_past
from scrape_assets.pages.people.roles import MAX_TITLE, ROLE_PHRASES, STAFF_PHRASES, Role, read_role
from scrape_assets.pages.people.titles import roles_of
from scrape_assets.pages.people.vocabulary import listed
from scrape_assets.pages.records import Mention, Phone, Standing
from scrape_assets.pages.structured import BUSINESS_TYPE, Node
from scrape_assets.pages.word_search import Searchable

MAX_MENTIONS = 200

_TEXT_START, _TEXT_END = 16_000, 4_000
_NEAR = 45
_SNIPPET = 200
_VERBS = listed("phrases", "run_by") | listed("phrases", "founded")
# By whether the page is about the team. Elsewhere, a rare name counts only if it may be a leader's.
_SIGNS = {
    is_team: tuple(f" {each} " for each in sorted(roles | _VERBS))
    for is_team, roles in ((True, ROLE_PHRASES), (False, ROLE_PHRASES - STAFF_PHRASES))
}
_PERSONAL = tuple(f" {each} " for each in sorted(listed("phrases", "personal")))
_ADDRESS_LINE = re.compile(r"(?:\d[ ./()-]{0,2}){5}|@|\d{4} ?[A-Z]|[a-z.] \d{1,3} ?[a-z]?$")
_RELATIONS = {"founder": Standing.FOUNDER, "founders": Standing.FOUNDER, "employee": Standing.NONE}
_PHONE_DIGITS = 7


class PageText:
    """Of a long page the start and the end, where people are named."""

    def __init__(self, document: Document, *, is_team: bool) -> None:
        self.is_team = is_team
        text = document.text
        if len(text) > _TEXT_START + _TEXT_END:
            text = f"{text[:_TEXT_START]}{BREAK}{text[-_TEXT_END:]}"
        self.text = text
        self.letters = latin_letters(text)
        self.searchable = Searchable(self.letters)

    @property
    def is_personal(self) -> bool:
        """Whether it speaks for one person, as with "about me"."""
        return self.searchable.holds(*_PERSONAL)


def read_people(
    document: Document, page: PageText, nodes: Sequence[Node], phones: Sequence[Phone]
) -> tuple[Mention, ...]:
    places = [Place(page.text, each) for each in islice(_candidates(page), MAX_MENTIONS)]
    if not places:
        return tuple(islice(_in_data(nodes), MAX_MENTIONS))
    outsiders = Outsiders(document, page.searchable)
    found: dict[object, Mention] = {}
    for place, role, later in zip_longest(places, roles_of(places), places[1:]):
        # One mention of each kind is enough.
        kind = place.candidate.name, role, place.is_alone and place.following, place.is_introduced
        mention = None if kind in found else _mention(place, role, later, phones)
        if mention and not outsiders.includes(place):
            found[kind] = mention
    return (*found.values(), *islice(_in_data(nodes), MAX_MENTIONS))


def _candidates(page: PageText) -> Iterator[Candidate]:
    """Most capitalised words have neither a given name among them nor a title near."""
    signs, usual = name_signs(), no_names()
    for run in CAPITALISED.finditer(page.text):
        start, end = run.span()
        words = page.letters[start:end].split()
        if signs.isdisjoint(words):
            # Most of a page's headings have one unusual word at most.
            if len(set(words) - usual) < 2:
                continue
            near = Searchable(page.letters[max(start - _NEAR, 0) : end + _NEAR])
            if not near.offsets(_SIGNS[page.is_team]):
                continue
        for each in candidates(run[0]):
            if not _is_ordinary(each, page.text):
                yield each._replace(start=start + each.start, end=start + each.end)


def _is_ordinary(candidate: Candidate, text: str) -> bool:
    """Whether the page also has one of its words in lower case, as no name is."""
    words = [word for word in candidate.name.full.split() if word.istitle() and len(word) > 3]
    return any(f" {word.lower()} " in text for word in words[candidate.is_known :])


def _mention(
    place: Place, role: Role | None, later: Place | None, phones: Sequence[Phone]
) -> Mention | None:
    candidate = place.candidate
    if not (candidate.is_known or role or place.is_introduced or place.is_practising):
        return None
    standing = role.standing if role else Standing.NONE
    if place.is_practising:
        standing = max(standing, Standing.PRACTITIONER)
    title, form, snippet = role.title if role else None, "prose", place.sentence
    if title and place.opens_line and not place.is_alone:
        form = "line"
    elif place.is_alone:
        below = list(place.lines_below(most=3))
        is_address = not role and any(len(x) < 60 and _ADDRESS_LINE.search(x) for x in below[:2])
        form = "address" if is_address else "line"
        is_above = bool(title) and str(title) not in place.following
        snippet = f"{place.previous} {snippet}" if is_above else f"{snippet} {place.following}"
    return Mention(
        name=candidate.name.full,
        first_name=candidate.name.first,
        last_name=candidate.name.last,
        title=title or None,
        standing=standing,
        firm=role.firm if role else None,
        form="introduction" if place.is_introduced else form,  # type: ignore[arg-type]
        is_known=candidate.is_known,
        is_past=is_past(place),
        phone=_phone_on_card(place, later, phones) if title and place.opens_line else None,
        snippet=_around(snippet, candidate.name.full),
    )


def _around(text: str, name: str) -> str:
    start = max(text.find(name) - _SNIPPET // 2, 0)
    return text[start : start + _SNIPPET].strip()


def _phone_on_card(place: Place, later: Place | None, phones: Sequence[Phone]) -> str | None:
    for line in (place.after, *place.lines_below(later.line_start if later else None, most=4)):
        if len(line) > 2 * MAX_TITLE:
            break
        digits = "".join(filter(str.isdecimal, line))
        for phone in phones if len(digits) >= _PHONE_DIGITS else ():
            if phone.kind != "fax" and phone.number[-_PHONE_DIGITS:] in digits:
                return phone.number
    return None


def _in_data(nodes: Sequence[Node]) -> Iterator[Mention]:
    """A `Person` counts only by its tie to the business. Blogs describe every author as one."""
    for node in nodes:
        if node.is_other_party:
            continue
        if any(map(BUSINESS_TYPE.search, node.texts("@type"))):
            for key, standing in _RELATIONS.items():
                people = (_person(each, standing, key) for each in node.children(key))
                yield from filter(None, people)
        elif "Person" in node.texts("@type") and node.text("jobTitle"):
            is_author = "/schema/person" in str(node.fields.get("@id")) or "author" in str(
                node.fields.get("url")
            )
            if not is_author and (person := _person(node, Standing.NONE, "jobTitle")):
                yield person


def _person(node: Node, standing: Standing, key: str) -> Mention | None:
    written, title = node.text("name") or "", node.text("jobTitle")
    run = CAPITALISED.search(written)
    candidate = next(iter(candidates(run[0])), None) if run else None
    if not candidate or candidate.name != split_name(written):
        return None
    role = read_role(title) if title else None
    return Mention(
        name=candidate.name.full,
        first_name=candidate.name.first,
        last_name=candidate.name.last,
        title=title[:MAX_TITLE] if title else None,
        standing=max(standing, role.standing if role else Standing.STAFF),
        firm=node.child("worksFor").text("name") or (role.firm if role else None),
        form="line",
        is_known=candidate.is_known,
        is_past=bool(node.text("deathDate")),
        snippet=f"{key} in the page's structured data: {written}",
    )
