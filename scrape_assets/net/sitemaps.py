"""The URLs that a sitemap lists."""

import re
from dataclasses import dataclass, field

from lxml import etree

_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b")


@dataclass(frozen=True, slots=True)
class Sitemap:
    urls: list[str]
    is_index: bool = False
    """Whether the URLs are those of further sitemaps."""
    modified: dict[str, str] = field(default_factory=dict)
    """The `lastmod` of those that have one."""


def is_sitemap(body: bytes) -> bool:
    """False for the page that many sites send in place of a missing file."""
    return _ROOT.search(body) is not None


def parse_sitemap(xml: bytes) -> Sitemap:
    """Read as much as is well formed, without expanding entities."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    try:
        root = etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError:
        return Sitemap([])
    if root is None:
        return Sitemap([])
    locations = (element.text for element in root.iterfind("*/{*}loc"))
    dated = ((each.findtext("{*}loc"), each.findtext("{*}lastmod")) for each in root.iterfind("*"))
    return Sitemap(
        [text.strip() for text in locations if text],
        root.tag.endswith("sitemapindex"),
        {url.strip(): date.strip() for url, date in dated if url and date},
    )
