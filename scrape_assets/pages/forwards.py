"""Where a page sends its visitor when it has nothing to show itself."""

import re
from itertools import islice

from scrape_assets.core.urls import is_social, site_of
from scrape_assets.pages import content
from scrape_assets.pages.anchors import NAVIGATION, absolute, anchors_in, base_of, frames_in
from scrape_assets.pages.document import Document
from scrape_assets.pages.keywords import fold
from scrape_assets.pages.markup import decode_page, split_raw, tags_named

_MAX_SCRIPT = 3_000
_REFRESH = re.compile(r"""\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"'\s]+)""", re.IGNORECASE)
_ON_DEMAND = re.compile(r"click|submit|mobile|android|iphone|msie|screen\.width", re.IGNORECASE)
_CONDITION = re.compile(r"\bif\s*\(|function\s+\w|&&")
_FULL_SIZE = re.compile(r"iframe[^<>}]{0,600}height\W{1,3}100(?:%|vh)", re.IGNORECASE)
_ONE_FRAME_FILLS = re.compile(r"""(?:rows|cols)=["']?100%""", re.IGNORECASE)
_WAY_IN = re.compile(
    r"\b(?:enter|entrar|entra|entrez|eintreten|weiter|continue|click here|hier klicken"
    r"|new (?:web)?site)\b"
)


def forward_target(body: bytes, url: str, refresh_header: str = "") -> str | None:
    """The target of a refresh, a script's redirect, a full-page frame or a splash page's link."""
    if found := _REFRESH.match(refresh_header):
        return absolute(found[1], url) or None
    if not content.is_thin(body):
        return None
    document = Document(decode_page(body), url)
    target = _refreshed(document)
    if not target and content.is_bare(body):
        target = _framed(document) or _scripted(document) or _entered(document)
    return absolute(target, base_of(document)) or None


def _refreshed(document: Document) -> str:
    markup, _ = split_raw(document.markup, ("noscript", "template"))
    for tag in tags_named(markup, "meta"):
        found = _REFRESH.match(tag.attributes.get("content", ""))
        if found and "refresh" in tag.attributes.get("http-equiv", "").lower():
            return found[1]
    return ""


def _framed(document: Document) -> str:
    markup, _ = split_raw(document.markup, ("noscript", "noframes"))
    frames = [each for each in frames_in(markup) if absolute(each, document.url)]
    if frames:
        return frames[0] if len(frames) == 1 or _ONE_FRAME_FILLS.search(markup) else ""
    inline = [tag.attributes.get("src", "") for tag in islice(tags_named(markup, "iframe"), 2)]
    if len(inline) != 1 or is_social(absolute(inline[0], document.url)):
        return ""
    if anchors_in(Document(markup, document.url)):
        return ""
    styles = [markup, *(each.content for each in document.raw_elements("style"))]
    return inline[0] if any(map(_FULL_SIZE.search, styles)) else ""


def _scripted(document: Document) -> str:
    """A script that must run. One that asks first is believed only within the site."""
    on_load = (tag.attributes.get("onload", "") for tag in tags_named(document.markup, "body"))
    links = {absolute(anchor.href, document.url) for anchor in anchors_in(document)}
    for code in (*(script.content for script in document.scripts), *on_load):
        if len(code) > _MAX_SCRIPT or _ON_DEMAND.search(code):
            continue
        for found in NAVIGATION.finditer(code):
            target = absolute(found[1], document.url)
            is_sure = site_of(target) == site_of(document.url) or not _CONDITION.search(code)
            if is_sure and links <= {target} and not found[0].startswith("window.open"):
                return found[1]
    return ""


def _entered(document: Document) -> str:
    """A splash page's link to another site. One within the site is read like any other link."""
    anchors = anchors_in(document)
    targets = {absolute(anchor.href, document.url) for anchor in anchors}
    if len(targets) != 1 or not any(_WAY_IN.search(fold(anchor.label)) for anchor in anchors):
        return ""
    (target,) = targets
    return "" if site_of(target) == site_of(document.url) else target
