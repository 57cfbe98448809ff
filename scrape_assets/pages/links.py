"""Ranks a site's links by how likely they are to lead to its contacts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from scrape_assets.core.urls import site_of
from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.keywords import any_of, fold, latin_letters
from scrape_assets.pages.link_topics import FILLERS, KEY_WORDS, TOPICS, UNRELATED, Topic
from scrape_assets.pages.markup import tags_named, unescape

MAX_LINKS = 20

_SCHEMES = ("http://", "https://")
# Query keys that say where a visitor came from or goes next, not what the page is.
_TRACKING_KEYS = ("utm_", "next", "re", "from", "source", "back")
_HEAD = 30_000
_MAX_URL = 500
_MAX_PARAMETERS = 5
_MAX_LABEL = 60
_MIN_SCORE = 0.18
_MENU_LINKS = 12
_REPEAT_DISCOUNT = 0.55

# From Arabic upwards, scripts attach particles to a word or use no spaces at all.
_LETTER = "a-z\u0370-\u05ff"
_NAME = re.compile(rf" {any_of(n for n in TOPICS if n < chr(0x600))}(?= )")
_UNSPACED_NAME = re.compile(any_of(name for name in TOPICS if name >= chr(0x600)))
_WORD = re.compile(f"[{_LETTER}\u0600-\u1fff\u3040-\ud7ff]+")
_ANCHOR = re.compile(
    r"""<[aA](?:rea|REA)?\s[^hH>]*+(?:[hH](?!(?:ref|REF)\s*=(?<!-href=))[^hH>]*+)*+"""
    r"""(?:[hH]\w+\s*=\s*+["']?+(?P<href>(?<=")[^">]*+|(?<=')[^'>]*+|[^\s>]*+))?+[^>]*+>?"""
    r"""(?P<content>[^<\0]*+(?:<(?!/?[aA][\s>]|area|AREA)[^<\0]*+){0,24}+)"""
)
_PERCENT_LETTERS = re.compile(r"%[c-eC-E]\w(?:%\w\w)+")
_REFERENCED_LETTER = re.compile(
    r"&(?:#[1-9]\d{2,4}|#[xX]\w{2,4}|\w(?:uml|acute|grave|circ|tilde));"
)
_TAG = re.compile(r"<[^<>\0]*+>?")
_NAMING_ATTRIBUTE = re.compile(r"""=(?:(?<=alt=)|(?<=title=)|(?<=label=))["']([^"'<>]{1,60})""")
_FILE = re.compile(
    r"\.(?:pdf|jpe?g|png|gif|webp|avif|svg|ico|css|js|json|xml|rss|zip|docx?|xlsx?|pptx?|mp[34]"
    r"|mov|vcf|ics|txt|gz)$",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"[^/]*//[^/]*/([a-z]{2}(?:[-_][a-z]{2})?)(?:/|$)", re.IGNORECASE)
_UNSAFE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


class _TopicMatch(NamedTuple):
    score: float
    topic: Topic | None


class _Link(NamedTuple):
    url: str
    label: _TopicMatch
    in_menu: bool


_NOTHING = _TopicMatch(0.0, None)


def rank_urls(urls: Iterable[str], *, url: str) -> list[str]:
    """The likely contact pages among a sitemap's URLs, best first."""
    listed = [each.strip() for each in urls if len(each) <= _MAX_URL]
    likely = (listed[index] for index in _with_keywords(listed))
    links = (_Link(each, _NOTHING, in_menu=False) for each in likely if _url_topic(each).topic)
    return _rank(links, base=url, url=url)


def contact_links(document: Document) -> list[str]:
    """Absolute URLs of the site's likely contact pages, best first."""
    tag = next(tags_named(document.markup[:_HEAD], "base"), None)
    base = tag.attributes.get("href", "").strip() if tag else ""
    links = _promising_links(document.markup)
    return _rank(links, base=_absolute(base, document.url) or document.url, url=document.url)


def _promising_links(markup: str) -> Iterator[_Link]:
    anchors = [anchor for anchor in _ANCHOR.finditer(markup) if anchor["href"]]
    contents = _TAG.sub(" ", "\0".join([anchor["content"] for anchor in anchors])).split("\0")
    # An image or icon link is labelled by its alt, title or aria-label.
    labels = [
        text.strip() or " ".join(_NAMING_ATTRIBUTE.findall(anchor[0])[:1])
        for anchor, text in zip(anchors, contents, strict=False)
    ]
    sources = [f"{each['href']} {label}" for each, label in zip(anchors, labels, strict=True)]
    footer = markup.rfind("<footer")
    last_links = len(anchors) - _MENU_LINKS
    for index in islice(_with_keywords(sources), MAX_SIGHTINGS):
        href = unescape(anchors[index]["href"]).strip()
        label = _phrase_topic(labels[index][: 5 * _MAX_LABEL])
        if len(href) <= _MAX_URL and (label.topic or _url_topic(href).topic):
            in_menu = not _MENU_LINKS <= index < last_links or 0 <= footer < anchors[index].start()
            yield _Link(href, label, in_menu)
    if not anchors:
        yield from _frames(markup)


def _frames(markup: str) -> Iterator[_Link]:
    """A frameset has no content of its own: its menu and its text are in the frames."""
    for tag in islice(tags_named(markup, "frame"), MAX_LINKS):
        href = tag.attributes.get("src", "")
        yield _Link(href, _TopicMatch(0.4, Topic(href, 0.4)), in_menu=False)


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
    address, _, query = href.partition("#")[0].partition("?")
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


def _rank(links: Iterable[_Link], *, base: str, url: str) -> list[str]:
    site, this_page = site_of(url), _page_key(url)
    language = _language(url)
    best: dict[str, tuple[float, Topic | None, str]] = {}
    for link in dict.fromkeys(links):
        target = _absolute(link.url, base)
        if not target or site_of(target) != site or (key := _page_key(target)) == this_page:
            continue
        if _FILE.search(target.partition("?")[0]) or "/cdn-cgi/" in target:
            continue
        weaker, stronger = sorted((link.label, _url_topic(target)), key=lambda m: m.score)
        score = (stronger.score + 0.15 * weaker.score) * (1.08 if link.in_menu else 1)
        if _language(target) != language:
            score *= 0.9
        if score >= _MIN_SCORE and (key not in best or score > best[key][0]):
            best[key] = score, stronger.topic, target
    # A crawl reads few pages, so a first imprint is worth more than a second contact page.
    taken: Counter[Topic | None] = Counter()
    ranked = []
    for score, topic, target in sorted(best.values(), key=lambda each: -each[0]):
        ranked.append((score * _REPEAT_DISCOUNT ** taken[topic], target))
        taken[topic] += 1
    return [target for _, target in sorted(ranked, key=lambda each: -each[0])[:MAX_LINKS]]


def _absolute(href: str, base: str) -> str:
    """The http(s) URL that `href` stands for, without a fragment; empty if there is none."""
    if not href or href.startswith("#") or "{{" in href:
        return ""
    try:
        target = _UNSAFE.sub("", href).partition("#")[0]
        if not target.startswith(_SCHEMES):
            target = urljoin(base, target)
    except ValueError:
        return ""
    return "%20".join(target.split()) if target.lower().startswith(_SCHEMES) else ""


def _page_key(url: str) -> str:
    """Equal for the spellings of one page: either scheme, `www.`, a last slash, campaign tags."""
    address, _, query = url.partition("#")[0].partition("?")
    path = address.partition("//")[2].partition("/")[2].rstrip("/")
    return "&".join([path, *(p for p in query.split("&") if p and not p.startswith("utm_"))])


def _language(url: str) -> str | None:
    found = _LANGUAGE.match(url)
    return found[1].lower() if found else None
