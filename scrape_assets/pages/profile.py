"""What a page tells of the business behind it, beside its contacts: its people and its facts."""

import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from scrape_assets.pages.document import Document
from scrape_assets.pages.facts.booking import Booking, bookings
from scrape_assets.pages.facts.company import checked_vat_id, legal_names, vat_id
from scrape_assets.pages.facts.signatures import TABLE, platform_of, technologies_of
from scrape_assets.pages.links import topic_of
from scrape_assets.pages.markup import readable, tags_named, tags_with
from scrape_assets.pages.people.reader import PageText, read_people
from scrape_assets.pages.records import Contacts, Mention
from scrape_assets.pages.structured import StructuredData
from scrape_assets.pages.word_search import Searchable

_LONGEST_DESCRIPTION = 500
_HEAD = 3_000
_MOST_TAGS = 20
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]|$)")
_FORMAL = ("imprint", "contact", "legal")
_DESCRIPTIONS = ("description", "og:description")
_WITH_PEOPLE = ("home", "about", "team", "contact", "imprint")
# Where people are named who are not the business's.
_ABOUT_OTHERS = re.compile(
    r"blog|news|article|artikel|actualit|noticia|notizi|nieuws|press|/20\d\d/|event|testimon|review"
    r"|referen|case-?stud|client|kunden|partner|project|projekt|author|/tag/|categor|product|produkt"
    r"|privac|datenschutz|confidentialit|cookie|terms"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    topic: str | None = None
    """As in `link_topics`, or "home"."""
    people: tuple[Mention, ...] = ()
    is_personal: bool = False
    description: str | None = None
    language: str | None = None
    platform: str | None = None
    technologies: tuple[str, ...] = ()
    booking: Booking | None = None
    legal_names: tuple[str, ...] = ()
    vat_id: str | None = None


def read_profile(
    document: Document,
    data: StructuredData,
    found: Contacts,
    body: bytes,
    *,
    region: str | None,
    is_front: bool,
    with_people: bool,
) -> Profile:
    """A page `is_front` if it is the home page, or one that a listing names."""
    topic = "home" if is_front else topic_of(document.url, found.title)
    source, page = Searchable(body), PageText(document, is_team=topic == "team")
    technologies = technologies_of(source)
    offers = list(bookings(document, page.searchable if is_front or topic == "contact" else None))
    if not technologies.isdisjoint(TABLE["technologies"]["booking"]):
        offers.append(Booking(1, document.url))
    technologies.update(each.service for each in offers if each.service)
    path = urlsplit(document.url).path.lower()
    may_hold_people = with_people and (topic in _WITH_PEOPLE or not _ABOUT_OTHERS.search(path))
    stated = data.business_text("vatID")
    names = [data.business_text("legalName"), *legal_names(document, is_imprint=topic == "imprint")]
    people = read_people(document, page, data.nodes, found.phones) if may_hold_people else ()
    return Profile(
        topic=topic,
        people=people,
        is_personal=bool(people) and page.is_personal,
        description=_description(document, data) if is_front else None,
        language=_language(document) if is_front else None,
        platform=platform_of(source) if is_front else None,
        technologies=tuple(sorted(technologies)),
        booking=min(offers, key=lambda each: each.doubt, default=None),
        legal_names=tuple(filter(None, names)),
        vat_id=(stated and checked_vat_id(stated, region))
        or vat_id(document, region, is_formal=topic in _FORMAL),
    )


def _description(document: Document, data: StructuredData) -> str | None:
    head = document.markup.partition("</head>")[0]
    tags = (tag.attributes for tag in islice(tags_with(head, "escription"), _MOST_TAGS))
    given = {
        (tag.get("name") or tag.get("property") or "").lower(): readable(tag.get("content", ""))
        for tag in tags
    }
    text = next(filter(None, map(given.get, _DESCRIPTIONS)), None)
    text = text or data.business_text("description")
    return text[:_LONGEST_DESCRIPTION] if text else None


def _language(document: Document) -> str | None:
    root = next(tags_named(document.markup[:_HEAD], "html"), None)
    found = _LANGUAGE.match(root.attributes.get("lang", "").strip().lower()) if root else None
    return found[1] if found and found[1] not in ("zxx", "und") else None
