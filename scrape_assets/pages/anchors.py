"""What a visitor can click to reach another page: links, and buttons that navigate."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import urljoin

from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import tags_named, unescape

MAX_URL = 500
NAVIGATION = re.compile(
    r"""(?:location(?:\.href)?\s*+=|location\.(?:replace|assign)\(|window\.open\()"""
    r"""\s*+["']([^"'\s]{1,500})["'](?!\s*\+)"""
)
"""Script that goes to a fixed URL."""

_SCHEMES = ("http://", "https://")
_ROUTE_MARKS = ("#/", "#!")
_HEAD = 30_000
_MAX_BUTTONS = 100
_MAX_FORMS = 5
_BUTTON_REACH = 300
_BUTTON_SIGNS = ("location.", "location=", "location =", "window.open(", "data-href", "formaction")
_ANCHOR = re.compile(
    r"""<[aA](?:rea|REA)?\s[^hH>]*+(?:[hH](?!(?:ref|REF)\s*=(?<!-href=))[^hH>]*+)*+"""
    r"""(?:[hH]\w+\s*=\s*+["']?+(?P<href>(?<=")[^">]*+|(?<=')[^'>]*+|[^\s>]*+))?+[^>]*+>?"""
    r"""(?P<content>[^<\0]*+(?:<(?!/?[aA][\s>]|area|AREA)[^<\0]*+){0,24}+)"""
)
_ONLY_A_BUTTON = re.compile(
    r"\s*(?:<input[^<>]*submit[^<>]*>|<button[^<>]*>[^<]*</button>)\s*</form", re.IGNORECASE
)
_VALUE = re.compile(r"""value=["']?([^"'>]*)""")
_TAG = re.compile(r"<[^<>\0]*+>?")
_NAMING_ATTRIBUTE = re.compile(r"""=(?:(?<=alt=)|(?<=title=)|(?<=label=))["']([^"'<>]{1,60})""")
_FILE = re.compile(
    r"\.(?:pdf|jpe?g|png|gif|webp|avif|svg|ico|css|js|json|xml|rss|zip|docx?|xlsx?|pptx?|mp[34]"
    r"|mov|vcf|ics|txt|gz)$",
    re.IGNORECASE,
)
_UNSAFE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


class Anchor(NamedTuple):
    href: str
    """As written: character references are not yet resolved."""
    label: str
    start: int


@lru_cache(maxsize=1)  # Reading a page and choosing the next ones both ask.
def anchors_in(document: Document) -> list[Anchor]:
    links = [link for link in _ANCHOR.finditer(document.markup) if link["href"]]
    contents = _TAG.sub(" ", "\0".join([link["content"] for link in links])).split("\0")
    # An image or icon link is labelled by its alt, title or aria-label.
    return [
        Anchor(
            link["href"],
            text.strip() or " ".join(_NAMING_ATTRIBUTE.findall(link[0])[:1]),
            link.start(),
        )
        for link, text in zip(links, contents, strict=False)
    ] + _buttons(document)


def _buttons(document: Document) -> list[Anchor]:
    markup, found = document.markup, {}
    for sign in _BUTTON_SIGNS:
        for tag in islice(document.tags_with(sign), _MAX_BUTTONS):
            attributes = tag.attributes
            code = NAVIGATION.search(f"{attributes.get('onclick')} {attributes.get('href')}")
            href = code[1] if code else attributes.get("data-href") or attributes.get("formaction")
            if href:
                content = markup[tag.end : tag.end + _BUTTON_REACH].partition(f"</{tag.name}")[0]
                label = attributes.get("value") or _TAG.sub(" ", content).strip()
                found[tag.start] = Anchor(href, label, tag.start)
    for tag in islice(tags_named(markup, "form"), _MAX_FORMS):
        content = markup[tag.end : tag.end + _BUTTON_REACH]
        action = tag.attributes.get("action")
        is_sent = "post" in markup[tag.start : tag.end].lower()
        if action and not is_sent and (button := _ONLY_A_BUTTON.match(content)):
            label = _TAG.sub(" ", button[0]).strip() or " ".join(_VALUE.findall(button[0]))
            found[tag.start] = Anchor(action, label, tag.start)
    return [found[start] for start in sorted(found)]


def frames_in(markup: str) -> list[str]:
    """The sources of a frameset's frames, which hold its menu and its text."""
    frames = islice(tags_named(markup, "frame"), _MAX_BUTTONS)
    return [source for tag in frames if (source := tag.attributes.get("src", "").strip())]


def base_of(document: Document) -> str:
    """The URL that the page's relative links start from."""
    tag = next(tags_named(document.markup[:_HEAD], "base"), None)
    base = tag.attributes.get("href", "").strip() if tag else ""
    return absolute(base, document.url) or document.url


def absolute(href: str, base: str, *, keep_route: bool = False) -> str:
    """The http(s) URL that `href` stands for; empty if there is none.

    A fragment is dropped, unless it is an application's route (`#/contact`) and that is wanted.
    """
    target, mark, fragment = _UNSAFE.sub("", unescape(href).strip()).partition("#")
    route = mark + fragment if keep_route and (mark + fragment).startswith(_ROUTE_MARKS) else ""
    if not (target or route) or "{{" in href or "${" in href or len(href) > MAX_URL:
        return ""
    try:
        if not target.startswith(_SCHEMES):
            target = urljoin(base.partition("#")[0], target)
    except ValueError:
        return ""
    return "%20".join((target + route).split()) if target.lower().startswith(_SCHEMES) else ""


def is_page(url: str) -> bool:
    return not _FILE.search(url.partition("?")[0]) and "/cdn-cgi/" not in url


def page_key(url: str) -> str:
    """Equal for the spellings of one page: either scheme, `www.`, a last slash, campaign tags."""
    url, _, route = url.partition("#")
    address, _, query = url.partition("?")
    path = address.partition("//")[2].partition("/")[2].rstrip("/")
    kept = (each for each in query.split("&") if each and not each.startswith("utm_"))
    return "&".join([path, *kept, *filter(None, [route.strip("!/")])])
