"""Ranks a site's links by how likely they are to lead to its contacts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from scrape_assets.core.urls import site_of
from scrape_assets.pages.anchors import (
    MAX_URL,
    Anchor,
    absolute,
    anchors_in,
    base_of,
    frames_in,
    is_page,
    page_key,
)
from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.keywords import any_of, fold, latin_letters
from scrape_assets.pages.link_topics import FILLERS, KEY_WORDS, TOPICS, UNRELATED, Topic
from scrape_assets.pages.markup import unescape

MAX_LINKS = 20

# Query keys that say where a visitor came from or goes next, not what the page is.
_TRACKING_KEYS = ("utm_", "next", "re", "from", "source", "back")
_MAX_PARAMETERS = 5
_MAX_LABEL = 60
_MIN_SCORE = 0.18
_MENU_LINKS = 12
_FRAME_WORTH = 0.5
REPEAT_DISCOUNT = 0.55
"""A crawl reads few pages, so a first imprint is worth more than a second contact page."""

# From Arabic upwards, scripts attach particles to a word or use no spaces at all.
_LETTER = "a-z\u0370-\u05ff"
_NAME = re.compile(rf" {any_of(n for n in TOPICS if n < chr(0x600))}(?= )")
_UNSPACED_NAME = re.compile(any_of(name for name in TOPICS if name >= chr(0x600)))
_WORD = re.compile(f"[{_LETTER}\u0600-\u1fff\u3040-\ud7ff]+")
_PERCENT_LETTERS = re.compile(r"%[c-eC-E]\w(?:%\w\w)+")
_REFERENCED_LETTER = re.compile(
    r"&(?:#[1-9]\d{2,4}|#[xX]\w{2,4}|\w(?:uml|acute|grave|circ|tilde));"
)
_ROUTE_MARK = re.compile("#!?/|#!")
_LANGUAGE = re.compile(r"[^/]*//[^/]*/([a-z]{2}(?:[-_][a-z]{2})?)(?:/|$)", re.IGNORECASE)


class Link(NamedTuple):
    url: str
    score: float
    """How likely it is to lead to an address: about 1 for a contact page."""
    topic: Topic | None = None


class _TopicMatch(NamedTuple):
    score: float
    topic: Topic | None


class _Labelled(NamedTuple):
    url: str
    label: _TopicMatch
    in_menu: bool


_NOTHING = _TopicMatch(0.0, None)


def rank_urls(urls: Iterable[str], *, url: str) -> list[str]:
    """The likely contact pages among a sitemap's URLs, best first."""
    listed = [each.strip() for each in urls if len(each) <= MAX_URL]
    likely = (listed[index] for index in _with_keywords(listed))
    links = (_Labelled(each, _NOTHING, in_menu=False) for each in likely if _url_topic(each).topic)
    return _ranked(_scored(links, base=url, url=url, with_routes=False))


def contact_links(document: Document) -> list[str]:
    """Absolute URLs of the site's likely contact pages, best first."""
    return _ranked(likely_links(document, anchors_in(document)))


def likely_links(
    document: Document, anchors: list[Anchor], *, with_routes: bool = False
) -> list[Link]:
    """Those of a page's `anchors` that name a topic, and its frames."""
    links = _promising_links(document.markup, anchors)
    return _scored(links, base=base_of(document), url=document.url, with_routes=with_routes)


def _promising_links(markup: str, anchors: list[Anchor]) -> Iterator[_Labelled]:
    footer = markup.rfind("<footer")
    last_links = len(anchors) - _MENU_LINKS
    sources = [f"{anchor.href} {anchor.label}" for anchor in anchors]
    for index in islice(_with_keywords(sources), MAX_SIGHTINGS):
        href, text, start = anchors[index]
        label = _phrase_topic(text[: 5 * _MAX_LABEL])
        if len(href) <= MAX_URL and (label.topic or _url_topic(unescape(href).strip()).topic):
            in_menu = not _MENU_LINKS <= index < last_links or 0 <= footer < start
            yield _Labelled(href, label, in_menu)
    if len(anchors) < _MENU_LINKS:
        for href in frames_in(markup):
            label = _TopicMatch(_FRAME_WORTH, Topic(href, _FRAME_WORTH))
            yield _Labelled(href, label, in_menu=False)


def _with_keywords(sources: list[str]) -> Iterator[int]:
    """The indexes of the few sources that hold a topic's key word, or letters of another script."""
    joined = "\0".join([source.replace("\0", "") for source in sources])
    joined = _PERCENT_LETTERS.sub(lambda found: unquote(found[0]), joined)
    joined = _REFERENCED_LETTER.sub(lambda found: unescape(found[0]), joined)
    for index, letters in enumerate(latin_letters(joined).split(b"\0") if sources else ()):
        if b"??" in letters or not KEY_WORDS.isdisjoint(letters.split()):
            yield index


@lru_cache(maxsize=8_192)
def _phrase_topic(phrase: str) -> _TopicMatch:
    """The best topic that `phrase` names, weakened by each word that is about something else."""
    parts = _WORD.findall(fold(unescape(phrase)))
    spaced = f" {' '.join(parts)} "
    names = [name.strip() for name in _NAME.findall(spaced)]
    if not spaced.isascii():
        names += _UNSPACED_NAME.findall(spaced)
    if not names or len(spaced) > _MAX_LABEL or not UNRELATED.isdisjoint(parts):
        return _NOTHING
    topic = max((TOPICS[name] for name in names), key=lambda each: each.worth)
    named = " ".join(names).split()
    others = sum(part not in FILLERS and part not in named for part in parts)
    return _TopicMatch(topic.worth * 0.7**others, topic)


@lru_cache(maxsize=8_192)
def _url_topic(href: str) -> _TopicMatch:
    """The topic that a URL's last segment or query names. Deeper pages are worth less."""
    address, _, query = _ROUTE_MARK.sub("/", href).partition("#")[0].partition("?")
    if address.startswith(("http:", "https:", "//")):
        address = address.partition("//")[2].partition("/")[2]
    segments = list(filter(None, address.split("/")))
    if len(segments) > 1 and segments[-1].lower().startswith(("index.", "default.")):
        segments.pop()
    score, topic = _phrase_topic(unquote(segments[-1])) if segments else _NOTHING
    for pair in query.split("&")[:_MAX_PARAMETERS]:
        if not topic and "=" in pair and not pair.startswith(_TRACKING_KEYS):
            score, topic = _phrase_topic(unquote(pair.partition("=")[2]))
    if not topic:
        return _NOTHING
    folders = [each.lower() for each in segments[:-1] if len(each) > len("en") or each.isdigit()]
    is_article = any(each in UNRELATED or each.isdigit() for each in folders)
    return _TopicMatch(score * 0.93 ** len(folders) * (0.4 if is_article else 1), topic)


def topic_of(url: str, title: str | None) -> str | None:
    """What a page is about, by its URL or else by the start of its title."""
    opening = re.split(r" [-–—|:·•] ", title or "")[0]
    topic = _url_topic(url).topic or _phrase_topic(opening[: 5 * _MAX_LABEL]).topic
    return topic.name if topic else None


def _scored(links: Iterable[_Labelled], *, base: str, url: str, with_routes: bool) -> list[Link]:
    site, this_page = site_of(url), page_key(url)
    language = language_of(url)
    best: dict[str, Link] = {}
    for link in dict.fromkeys(links):
        target = absolute(link.url, base, keep_route=with_routes)
        if not target or site_of(target) != site or not is_page(target):
            continue
        weaker, stronger = sorted((link.label, _url_topic(target)), key=lambda m: m.score)
        score = (stronger.score + 0.15 * weaker.score) * (1.08 if link.in_menu else 1)
        if language_of(target) != language:
            score *= 0.9
        key = page_key(target)
        if (
            score >= _MIN_SCORE
            and key != this_page
            and (key not in best or score > best[key].score)
        ):
            best[key] = Link(target, score, stronger.topic)
    return sorted(best.values(), key=lambda link: -link.score)


def _ranked(links: list[Link]) -> list[str]:
    taken: Counter[Topic | None] = Counter()
    ranked = []
    for target, score, topic in links:
        ranked.append((score * REPEAT_DISCOUNT ** taken[topic], target))
        taken[topic] += 1
    return [target for _, target in sorted(ranked, key=lambda each: -each[0])[:MAX_LINKS]]


def language_of(url: str) -> str | None:
    """The language that a URL's first folder names."""
    found = _LANGUAGE.match(url)
    return found[1].lower() if found else None
