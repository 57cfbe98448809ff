"""The scripts, HTML fragments and data files of its own that a page or a script loads."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import urlsplit

from scrape_assets.core.urls import registered_domain, site_of
from scrape_assets.pages.anchors import absolute, base_of
from scrape_assets.pages.document import Document
from scrape_assets.pages.links import Link
from scrape_assets.pages.markup import tag_at, tags_named, tags_with

_MAX_FILES = 200
_MAX_INLINE = 100_000
_INCLUDING = ("include", "hx-get", "data-load", "data-partial", "modulepreload")
_INCLUDING_NAME = re.compile(r"[\w-]*include[\w-]*|(?:data-)?hx-get|data-load|data-partial")
_QUOTED_FILE = re.compile(r"""["'`]([\w./@~-]{1,200}+(?:\?[\w=.&-]{0,40})?)["'`]""")
_ENDING = re.compile(r"""\.(?:s?html?|php|inc|json|m?js)(?=["'`?])""")
_LOADING_CALL = re.compile(r"(?:load|fetch|include|get|ajax|insert|inject)\w*\([^()]{0,80}$", re.I)
_IMPORT = re.compile(r"(?:import\s*\(?|from)\s*$")
_LIBRARY = re.compile(
    r"jquery|bootstrap|vendor|polyfill|runtime|webpack|framework|modernizr|popper|swiper|slick"
    r"|carousel|slider|lightbox|fancybox|gsap|fontawesome|analytics|gtag|gtm|captcha|cookie|consent"
    r"|lazy|wp-includes|wp-emoji|/plugins?/|/libs?/|node_modules|/cdn-cgi/|/media/(?:system|jui)/"
    r"|manifest|package\.json|/(?:sw|aos|wow|react|react-dom|vue|angular|alpine|three|htmx)\b"
    r"|/(?:isotope|waypoints|parallax|masonry|moment|lodash|tailwind|lottie|particles)"
)
_FRAME_OF_PAGES = re.compile(r"foot|head|nav|menu|[ck]onta[ck]t|layout|impressum")
_TELLING = re.compile(r"mail|includ|compon|partial|common|shared|config|site|data|content|about")


def files_of_page(document: Document) -> list[Link]:
    base, markup = base_of(document), document.markup
    scripts = (tag_at(f"<script{each.attributes}", 0) for each in document.raw_elements("script"))
    named = [tag.attributes.get("src", "") for tag in islice(scripts, _MAX_FILES) if tag]
    frames = islice(tags_named(markup, "iframe"), _MAX_FILES)
    named += [tag.attributes.get("src", "") for tag in frames]
    for sign in _INCLUDING:
        for tag in islice(tags_with(markup, sign), _MAX_FILES):
            if tag.attributes.get("rel") == "modulepreload":
                named.append(tag.attributes.get("href", ""))
            pairs = tag.attributes.items()
            named += [v for name, v in pairs if _INCLUDING_NAME.fullmatch(name) and "." in v]
    urls = [absolute(each, base) for each in named]
    for script in document.scripts[:_MAX_FILES]:
        if len(script.content) <= _MAX_INLINE and "json" not in script.attributes:
            urls += _named_in(script.content, base, base)
    return _ranked_files(urls, document.url)


def files_of_script(code: str, url: str, page: str) -> list[Link]:
    """What the script at `url` loads when it runs on `page`."""
    return _ranked_files(_named_in(code, url, page), page)


def _named_in(code: str, url: str, page: str) -> Iterator[str]:
    for ending in islice(_ENDING.finditer(code), _MAX_FILES):
        near = max(ending.start() - 200, 0)
        start = max(code.rfind(quote, near, ending.start()) for quote in "\"'`")
        if start < 0 or not (name := _QUOTED_FILE.match(code, start)):
            continue
        before = code[max(start - 100, 0) : start]
        if ending[0].endswith("js"):
            if _IMPORT.search(before):
                yield absolute(name[1], url)
        elif _LOADING_CALL.search(before):
            # A PHP file that a script calls is as likely to send a form as to give a fragment.
            is_safe = ending[0] != ".php" or re.search("foot|head|nav|menu", name[1])
            yield absolute(name[1], page) if is_safe else ""


def _ranked_files(urls: Iterable[str], page: str) -> list[Link]:
    """Those of `urls` that are the site's own and no library, scored as `likely_links` would."""
    domain = _domain(page)
    links = []
    for url in dict.fromkeys(filter(None, urls)):
        path = url.partition("//")[2].partition("/")[2].partition("?")[0].lower()
        if _domain(url) != domain or _LIBRARY.search(f"/{path}"):
            continue
        is_script = path.endswith(("js", "json"))
        if _FRAME_OF_PAGES.search(path if is_script and "page-" in path else _name(path)):
            score = 0.35 if is_script else 0.5
        elif not is_script or _TELLING.search(_name(path)):
            score = 0.2
        else:
            score = 0.02 if re.search("main|app|index|bundle|page|script|custom", path) else 0.01
        links.append(Link(url, score))
    return links


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _domain(url: str) -> str:
    return registered_domain(urlsplit(f"//{site_of(url)}").hostname or "")
