"""What a page says of who runs it."""

import re
from dataclasses import dataclass, field
from itertools import islice

from scrape_assets.pages.closing import Closing, closing_sentences
from scrape_assets.pages.content import has_host_title, why_parked
from scrape_assets.pages.document import Document
from scrape_assets.pages.gambling import names_a_game
from scrape_assets.pages.markup import BREAK, INLINE, flatten, readable
from scrape_assets.pages.profile import Profile
from scrape_assets.pages.records import Contacts

_MOST_OF_A_KIND = 3
_TEXT_START, _TEXT_END = 15_000, 5_000
_LONGEST_NOTICE, _MOST_LETTERS = 5_000, 1_500
_HEADING = re.compile(r"<[hH]1[\s>]")
_COPYRIGHT = re.compile(rf"(?:©|copyright)[^{BREAK}]{{3,100}}")


@dataclass(frozen=True, slots=True, kw_only=True)
class SelfDescription:
    titles: tuple[str, ...] = ()
    """Its title, site name, schema.org name and main heading."""
    marks: tuple[str, ...] = ()
    """Its logo's description and its copyright line."""
    closings: tuple[Closing, ...] = ()
    parked: str | None = None
    """What it is, if a host's or a registrar's notice."""
    names_a_game: bool = False
    profile: Profile = field(default_factory=Profile)


def describe(
    document: Document, found: Contacts, body: bytes, *, is_front: bool = True
) -> SelfDescription:
    markup, end = document.markup, document.lower_text[-_TEXT_END:]
    heading = any(map(document.searchable_markup.holds, ("<h1", "<H1"))) and _HEADING.search(markup)
    inside = (
        markup[heading.start() : heading.start() + 1_000].partition("</h1")[0] if heading else ""
    )
    titles = [
        found.title,
        *_attribute(document, "og:site_name", "content"),
        found.business.name if found.business else None,
        readable(flatten(inside))[:200],
    ]
    marks = _attribute(document, "logo", "alt")
    if (last := max(end.rfind("©"), end.rfind("copyright"))) >= 0:
        marks += _COPYRIGHT.findall(end, end.rfind(BREAK, 0, last) + 1)[-1:]
    return SelfDescription(
        titles=tuple(filter(None, titles)),
        marks=tuple(filter(None, map(readable, marks))),
        closings=tuple(closing_sentences(document)) if is_front else (),
        parked=why_parked(body) if is_front and _may_be_notice(document.text, body) else None,
        names_a_game=names_a_game(document),
    )


def _may_be_notice(text: str, body: bytes) -> bool:
    if len(text) >= _LONGEST_NOTICE:
        return False
    letters = len(text) - sum(map(text.count, (" ", BREAK, INLINE)))
    return letters < _MOST_LETTERS or has_host_title(body)


def main_text(document: Document) -> str:
    """Flattened, with its description; of a long page the start and the end."""
    text = document.text
    if len(text) > _TEXT_START + _TEXT_END:
        text = f"{text[:_TEXT_START]}{BREAK}{text[-_TEXT_END:]}"
    return BREAK.join([text, *_attribute(document, 'name="description"', "content")])


def _attribute(document: Document, fragment: str, name: str) -> list[str]:
    tags = islice(document.tags_with(fragment), _MOST_OF_A_KIND)
    return [tag.attributes.get(name, "") for tag in tags]
