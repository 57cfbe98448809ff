"""Decodes HTML and scans it as a stream of tags.

No tree is built. Parsing one costs as much as all of extraction, and libxml2 drops whatever lies
below its depth limit, which old pages with unclosed tags do reach. As in a browser, a tag or a
quote left open runs to the end of the page, so no pattern here ever scans a stretch twice.
"""

import html
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from scrape_assets.pages.keywords import any_of, words

# Marks that stand for markup in flattened text.
INLINE = "\x01"
"""An inline tag: the text on its two sides may or may not be one word."""
BREAK = "\x02"
"""The end of a line, cell or block."""
JOIN = "\x03"
"""Invisible markup that does not separate words, such as a comment."""
ENTITY_AT = "\x04"
"""An at sign that was written as a character reference."""

MAX_VALUE = 2_000
"""A longer attribute value is an image or an application's state, and is skipped."""

TAG_REST = r"""[^>=]*+(?:=\s*+(?:"[^"]*+"?|'[^']*+'?)?+[^>=]*+)*+>?"""
"""From a tag's name to its end, past any `>` in a quoted value."""

_RAW = ("script", "style", "textarea")
_INLINE = "a span img strong b i em u font small big sup sub s wbr bdo bdi abbr mark code tt"
_INLINE_NAMES = any_of(words(f"{_INLINE} {_INLINE.upper()} ins del nobr"))
_ANY_TAG = rf"<[a-zA-Z/!?]{TAG_REST}"
_TAG_RUN = re.compile(
    rf"<(?:/?+{_INLINE_NAMES}(?![\w-]){TAG_REST}()"
    rf"|[a-zA-Z/!?]{TAG_REST}(?:\s*+{_ANY_TAG})*+\s*+)",
    re.ASCII,
)
_MARK_OF = {"": INLINE, None: BREAK}
_TAG = re.compile(rf"<([a-zA-Z][^\s/>]*+)({TAG_REST})")
_ATTRIBUTE = re.compile(r"""([^\s=/>"']++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""")
_COMMENT_END = re.compile(r"--!?>")
_OUTWARD_HREF = re.compile(
    r"""=(?:(?<=ref=)|(?<=REF=)|(?<=ref =))\s*+["']?+\s*+(?![/#]\w)([^"'<>]{4,2000}+)"""
)
_ENTITY_AT = re.compile(r"&(?:#0{0,8}64(?![0-9]);?|#[xX]0{0,8}40(?![0-9a-fA-F]);?|commat;)")
_REFERENCE = re.compile(
    r"&(#[0-9]{1,12}+;?|#[xX][0-9a-fA-F]{1,12}+;?|nbsp;?|[a-zA-Z0-9]{2,32}+(?:;|(?!=)))"
)
_SPACES = "\t\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_INDENT = re.compile(r"\n\s*")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\ud800-\udfff]")


class Tag(NamedTuple):
    name: str
    attributes: dict[str, str]
    start: int
    end: int


class RawElement(NamedTuple):
    """A script, style sheet or text area: an element whose content is not markup."""

    name: str
    attributes: str
    content: str
    start: int
    """Where it stood in the remaining markup."""


def decode_page(body: bytes, content_type: str | None = None) -> str:
    """Decode a page as a browser would, given its `Content-Type` header. Never raises."""
    # w3lib 2.6 panics on a page that is cut off right after `<meta`.
    padding = b" " if body[-5:].lower() == b"<meta" else b""
    return html_to_unicode(content_type, body + padding)[1]


def unescape(text: str) -> str:
    """Resolve character references. As in a browser, a URL's `&section=1` holds none."""
    if "&" not in text:
        return text
    parts = _REFERENCE.split(text)
    parts[1::2] = map(_character, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=2_048)
def _character(name: str) -> str:
    return html.unescape(f"&{name}")


@cache
def _raw_patterns(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    """The start of a comment or of one of these elements, and the end of each element."""
    initials = "".join(name[0] + name[0].upper() for name in names)
    start = rf"<(?=[!{initials}])(?:!--|((?i:{'|'.join(names)}))(?![\w-])({TAG_REST}))"
    ends = {name: re.compile(rf"</(?i:{name})[^>]*+>?", re.ASCII) for name in names}
    return re.compile(start, re.ASCII), ends


def _sections(source: str, names: tuple[str, ...]) -> Iterator[tuple[str, RawElement | None]]:
    """Split at comments and at the elements `names`: each piece of markup, and the next element."""
    start, ends = _raw_patterns(names)
    position = length = 0
    while opening := start.search(source, position):
        markup, element = source[position : opening.start()], None
        length += len(markup) + len(JOIN)
        if opening[1]:
            name = opening[1].lower()
            closing = ends[name].search(source, opening.end())
            content = source[opening.end() : closing.start() if closing else None]
            element = RawElement(name, opening[2], content, length)
        else:
            closing = _COMMENT_END.search(source, opening.end() - len("--"))
        yield markup, element
        position = closing.end() if closing else len(source)
    yield source[position:], None


def split_raw(source: str, names: tuple[str, ...] = _RAW) -> tuple[str, list[RawElement]]:
    """Take out comments and the elements `names`; return the remaining markup and the elements."""
    pieces, elements = zip(*_sections(source, names), strict=True)
    return JOIN.join(pieces), list(filter(None, elements))


def text_runs(source: str, skipped: tuple[str, ...]) -> Iterator[str]:
    """The text between tags, outside the elements `skipped`. Lazy, so a caller can stop early."""
    for markup, _ in _sections(source, skipped):
        position = 0
        for tags in _TAG_RUN.finditer(markup):
            yield markup[position : tags.start()]
            position = tags.end()
        yield markup[position:]


def flatten(markup: str) -> str:
    """The text that a reader sees, with marks where the tags were."""
    parts = _TAG_RUN.split(markup)
    parts[1::2] = map(_MARK_OF.__getitem__, parts[1::2])
    text = "".join(parts)
    if "&" in text:
        text = unescape(_ENTITY_AT.sub(ENTITY_AT, text))
    text = _INDENT.sub(" ", text.replace("\r", "\n"))
    for space in "\t" if text.isascii() else _SPACES:
        text = text.replace(space, " ")
    return text


def readable(text: str) -> str:
    """Flattened text as it may be stored and shown: one line, no marks, valid Unicode."""
    text = text.replace(BREAK, " ").replace(ENTITY_AT, "@")
    return " ".join(_UNPRINTABLE.sub("", text).split())


def outward_links(markup: str) -> dict[str, int]:
    """The link targets that may leave the site, each with an offset inside its tag."""
    return {unescape(found[1]).strip(): found.start() for found in _OUTWARD_HREF.finditer(markup)}


def tag_at(markup: str, start: int) -> Tag | None:
    """The opening tag that begins at `start`, if one does."""
    found = _TAG.match(markup, start)
    if not found:
        return None
    attributes = {
        name.lower(): unescape(value)
        for name, double, single, bare in reversed(_ATTRIBUTE.findall(found[2]))
        if len(value := double or single or bare) <= MAX_VALUE
    }
    return Tag(found[1].lower(), attributes, start, found.end())


def tags_named(markup: str, name: str) -> Iterator[Tag]:
    """The opening tags called `name`, in any case, that have attributes."""
    start = re.compile(rf"<(?i:{name})\s", re.ASCII)
    position = 0
    while (found := start.search(markup, position)) and (tag := tag_at(markup, found.start())):
        position = tag.end
        yield tag


def tags_with(markup: str, fragment: str) -> Iterator[Tag]:
    """The opening tags whose source holds `fragment`: far cheaper than reading every tag."""
    return filter(None, (tag_at(markup, start) for start in tag_starts(markup, fragment)))


def tag_starts(markup: str, fragment: str) -> Iterator[int]:
    """Where each of those tags begins."""
    searched = 0
    while (position := markup.find(fragment, searched)) >= 0:
        start = markup.rfind("<", searched, position + 1)
        searched = position + len(fragment)
        found = _TAG.match(markup, start) if start >= 0 else None
        if found and found.end() > position:
            searched = max(searched, found.end())
            yield start
