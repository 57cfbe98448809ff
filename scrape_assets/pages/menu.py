"""Ranks a page's ordinary links, for a site whose likely pages show no address."""

import re
from itertools import islice
from urllib.parse import unquote

from scrape_assets.core.urls import site_of
from scrape_assets.pages.anchors import Anchor, absolute, base_of, is_page
from scrape_assets.pages.document import Document
from scrape_assets.pages.keywords import any_of, fold, words
from scrape_assets.pages.link_topics import TOPICS, UNRELATED
from scrape_assets.pages.links import Link, language_of

_MAX_ANCHORS = 300
_ORDINARY = 0.1
# The beginnings of words for pages on which a business asks to be written to.
_INVITING = words("""
    book reserv prenot buch anfrage anmeld termin appoint rendez afspraak cita order bestel quote
    devis offert preventiv presupuesto orcamento price pricing preis prix tarif prezz precio prijs
    prijz cennik rates faq info service leistung angebot dienst job career karriere regist inscri
    enrol admission member hire hours horaire offnungszeit orari
""")
_PROMISING = re.compile(rf"\b{any_of(_INVITING | {name for name in TOPICS if len(name) > 4})}")
_PICTURES = re.compile(r"\b(?:galer|galler|foto|photo|video|bilder|portfolio)")
_NO_PAGE_TO_READ = words("account register logout signup search basket warenkorb wishlist admin")
_WORD = re.compile(r"[a-z]+")


def menu_links(document: Document, anchors: list[Anchor], *, with_routes: bool) -> list[Link]:
    """The site's other pages, each worth less than any that `likely_links` gives."""
    site, base, language = site_of(document.url), base_of(document), language_of(document.url)
    links = []
    for anchor in islice(anchors, _MAX_ANCHORS):
        url = absolute(anchor.href, base, keep_route=with_routes)
        if not url or site_of(url) != site or not is_page(url):
            continue
        path = fold(unquote(url.partition("//")[2].partition("/")[2]))
        path_words = _WORD.findall(path)
        if not UNRELATED.isdisjoint(path_words) or not _NO_PAGE_TO_READ.isdisjoint(path_words):
            continue
        named = f"{' '.join(path_words)} {fold(anchor.label[:100])}"
        score = _ORDINARY * 0.9 ** path.rstrip("/").count("/")
        if _PROMISING.search(named):
            score *= 1.6
        elif _PICTURES.search(named) or (language and language_of(url) != language):
            score *= 0.5
        links.append(Link(url, score))
    return links
