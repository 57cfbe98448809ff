"""Finds where a site takes bookings or orders online."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from scrape_assets.core.urls import is_social, registered_domain
from scrape_assets.pages.anchors import absolute, anchors_in, base_of, is_page, page_key
from scrape_assets.pages.document import Document
from scrape_assets.pages.facts.signatures import TABLE, by_signature
from scrape_assets.pages.keywords import any_of
from scrape_assets.pages.links import topic_of
from scrape_assets.pages.markup import unescape
from scrape_assets.pages.people.vocabulary import plain
from scrape_assets.pages.word_search import Searchable

_SERVICES = by_signature(TABLE["booking_services"])
_SERVICE = re.compile(rf"https?://((?:[\w-]+\.)*)({any_of(_SERVICES)})(?![\w-])(.*)")
_ONLINE, _ACTIONS = (
    sorted(map(plain, TABLE["booking_labels"][kind].split())) for kind in ("online", "action")
)
_SAYS_ONLINE, _SAYS_ACTION = (re.compile(rf"\b{any_of(each)}\b") for each in (_ONLINE, _ACTIONS))
_LABELS = tuple(_ONLINE + _ACTIONS)
# A service's own pages, to which a credit or a privacy policy links.
_NOT_A_BUSINESS = re.compile(
    r"(?:/\w\w(?:-\w\w)?)?/?(?:\?(?:utm|ref).*)?$|.*(?:privacy|terms|legal|datenschutz|cookie|/blog)"
)
_SHOP_HOSTS = ("shop", "store", "webshop", "tienda", "boutique", "loja", "order", "booking", "book")
_FORMS_AND_CHATS = re.compile(
    r"forms\.|/forms?/|typeform\.|jotform\.|wa\.me|whatsapp\.|amazon\.|calendar/render|archive\.org"
)
_LONGEST_LABEL = 40
_MAX_FRAMES = 10


class Booking(NamedTuple):
    doubt: int
    """Of a site's several, the least doubtful is kept."""
    url: str
    service: str | None = None


def bookings(document: Document, letters: Searchable | None) -> Iterator[Booking]:
    """With the page's text as `latin_letters` gives it, links' labels are read too."""
    frames = islice(document.tags_with("<iframe"), _MAX_FRAMES)
    widgets = islice(document.tags_with("data-url="), _MAX_FRAMES)
    embedded = (value for tag in (*frames, *widgets) for value in tag.attributes.values())
    own_shops = tuple(f"//{host}.{document.domain}" for host in _SHOP_HOSTS)
    for href in (*document.hrefs, *embedded):
        found = _SERVICE.match(href)
        if found and _is_a_business(*found.groups()) and (url := absolute(href, document.url)):
            yield Booking(0, url, _SERVICES[found[2]])
        elif href.partition(":")[2].startswith(own_shops) and (url := absolute(href, document.url)):
            yield Booking(2, url)
    if letters and (said := letters.found(_LABELS)):
        yield from _labelled(document, said)


def _is_a_business(subdomain: str, start: str, rest: str) -> bool:
    is_own_host = subdomain not in ("", "www.", "help.", "support.", "assets.", "cdn.")
    is_file = rest.partition("?")[0].endswith((".css", ".js", ".png", ".svg"))
    return not is_file and ("/" in start or is_own_host or not _NOT_A_BUSINESS.match(rest))


def _labelled(document: Document, said: set[str]) -> Iterator[Booking]:
    base = base_of(document)
    for anchor in anchors_in(document):
        label = plain(unescape(anchor.label)) if len(anchor.label) < 2 * _LONGEST_LABEL else ""
        if len(label) > _LONGEST_LABEL or not any(each in label for each in said):
            continue
        is_online = _SAYS_ONLINE.search(label)
        if not (is_online or _SAYS_ACTION.search(label)):
            continue
        url = absolute(anchor.href, base)
        if not url or not is_page(url) or is_social(url) or _FORMS_AND_CHATS.search(url):
            continue
        parts = urlsplit(url)
        is_elsewhere = registered_domain(parts.hostname or "") != document.domain
        is_other_page = parts.path.strip("/") and page_key(url) != page_key(document.url)
        if is_elsewhere or (is_online and is_other_page and not topic_of(url, None)):
            yield Booking(1, url)
