"""One parsed page: the markup, text, links and scripts that the extractors share."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urlsplit

from scrape_assets.core.urls import registered_domain, unicode_host
from scrape_assets.pages.markup import (
    BREAK,
    RawElement,
    Tag,
    decode_page,
    flatten,
    outward_links,
    readable,
    split_raw,
    tags_with,
)
from scrape_assets.pages.word_search import Searchable

MAX_SIGHTINGS = 2_000
"""How many candidates one extractor examines on one page."""
CONTEXT = 300
"""How many characters of text are kept on each side of a contact."""

_MARKUP_BEFORE = 1_500
_MARKUP_AFTER = 700
# The last two are the classes of WordPress plugins, whose style sheets are files of their own.
_REVERSING = ("bidi-override", "<bdo", "\u202e", "eeb-rtl", "oe_textdirection")
_LINK = re.compile(r"<a\s(?:(?!<a\s).)*?(?=</a)", re.IGNORECASE | re.DOTALL)
_TITLE = re.compile(r"<(?i:title)[^<>]{0,200}>([^<]{0,500})")


class Document:
    def __init__(self, html: bytes | str, url: str) -> None:
        self.url = url
        self.markup, self._raw = split_raw(html if isinstance(html, str) else decode_page(html))

    @cached_property
    def host(self) -> str:
        try:
            return unicode_host(urlsplit(self.url).hostname or "")
        except ValueError:
            return ""

    @cached_property
    def domain(self) -> str:
        return registered_domain(self.host)

    @cached_property
    def text(self) -> str:
        return flatten(self.markup)

    @cached_property
    def lower_text(self) -> str:
        """The text in lower case, at the same offsets."""
        return self.text.replace("İ", "i").lower()

    @cached_property
    def searchable_markup(self) -> Searchable:
        return Searchable(self.markup)

    @cached_property
    def searchable_text(self) -> Searchable:
        """In lower case."""
        return Searchable(self.lower_text)

    @cached_property
    def hrefs(self) -> dict[str, int]:
        return outward_links(self.markup)

    @cached_property
    def scripts(self) -> list[RawElement]:
        return [each for each in self.raw_elements("script") if each.content]

    @cached_property
    def has_hcard(self) -> bool:
        return self.searchable_markup.holds("vcard")

    @cached_property
    def has_reversed_text(self) -> bool:
        """Whether the page forces some of its text to display right to left."""
        sources = [self.markup, *(each.content for each in self.raw_elements("style"))]
        return any(sign in each for each in sources for sign in _REVERSING)

    @property
    def title(self) -> str | None:
        found = _TITLE.search(self.markup)
        if not found or self.markup.find("<svg", 0, found.start()) >= 0:
            return None
        return readable(flatten(found[1])) or None

    def raw_elements(self, name: str) -> list[RawElement]:
        return [each for each in self._raw if each.name == name]

    def tags_with(self, fragment: str) -> Iterator[Tag]:
        return tags_with(self.markup if self.searchable_markup.holds(fragment) else "", fragment)

    def is_own(self, domain: str) -> bool:
        """Whether `domain` is the site's or lies under it."""
        return bool(self.domain) and (domain == self.domain or domain.endswith(f".{self.domain}"))

    def text_before(self, offset: int) -> str:
        """The text that ends at an offset in the markup."""
        start = max(offset - _MARKUP_BEFORE, 0)
        if start:  # The window may open inside a tag.
            start = max(self.markup.find("<", start, offset), start)
        return flatten(self.markup[start:offset])[-CONTEXT:]

    def text_after(self, offset: int) -> str:
        """The text that starts at an offset in the markup."""
        return flatten(self.markup[offset : offset + _MARKUP_AFTER])[:CONTEXT]

    def link_text(self, offset: int) -> str:
        """The text of the link whose tag holds an offset in the markup; empty for another tag."""
        start = self.markup.rfind("<", max(offset - _MARKUP_AFTER, 0), offset + 1)
        link = _LINK.match(self.markup, start, start + _MARKUP_BEFORE) if start >= 0 else None
        return flatten(link[0]) if link else ""

    def value_of(self, tag: Tag) -> str:
        """What a microdata or microformat element states: its `content`, else its first line."""
        if "content" in tag.attributes:
            return tag.attributes["content"]
        rest = self.markup[tag.end : tag.end + _MARKUP_AFTER].partition(f"</{tag.name}")[0]
        return flatten(rest).lstrip(f" {BREAK}").partition(BREAK)[0]
