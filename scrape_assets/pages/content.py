"""Detects challenge pages, parked domains, empty JavaScript shells and meta refreshes.

The rules apply only to thin pages (those with little text), so a real page that mentions a CAPTCHA
or a domain for sale is never caught.
"""

import re
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from scrape_assets.pages.markup import decode_page, split_raw, tags_named, text_runs, unescape

_THIN_BYTES = 1000
_SHELL_CHARACTERS = 300
_BLANK_CHARACTERS = 100

_UNSEEN = ("script", "style", "noscript", "template", "svg")
_CHALLENGE_WORDS = re.compile(
    r"^(?:just a moment|one moment, please)\W*(?:$|enable|checking|please wait|verif)"
    r"|attention required! \| cloudflare|checking (?:your browser|if the site connection)"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|please wait while your request is being"
    r"|pardon our interruption|sucuri website firewall|incapsula incident id"
    r"|complete the (?:security check|captcha) to (?:access|continue)"
    r"|^are you a (?:robot|human)|unusual traffic from your|^ddos-guard"
)
_CHALLENGE_CODE = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha"
    rb"|/\.well-known/sgcaptcha|_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)|sucuri_cloudproxy_js"
)
_PARKED_WORDS = re.compile(
    r"\bdomain(?: name)?(?: \S+\.\S+)? (?:is |may be |might be )?(?:available )?for sale"
    r"|\w\.[a-z]{2,} (?:is|may be) for sale|(?:buy|purchase|get) this domain"
    r"|(?:domain(?: name)?|page|site) (?:is|has been) parked|parked (?:free, courtesy|domain)"
    r"|domain(?: name| registration)? (?:has|is) expired"
    r"|domain (?:steht zum verkauf|kaufen|erwerben|ist geparkt)"
    r"|(?:ce|nom de) domaine est (?:à vendre|en vente)|dominio (?:está |è )?(?:en venta|in vendita)"
    r"|domínio está à venda|domein(?:naam)? is (?:te koop|gereserveerd)"
    r"|domena (?:jest )?na sprzedaż|домен продается|домен продаётся"
)
_PARKING_CODE = re.compile(
    rb"sedoparking\.com|parkingcrew\.net|parking-lander|adsense/domains/caf\.js|window\.park\s*="
    rb"|data-adblockkey=|location\.href\s*=\s*[\"']/lander[\"'?]"
)
_DOMAIN_MARKETS = re.compile(
    r"(?:^|\.)(?:afternic|atom|bodis|buydomains|dan|domainmarket|forsale\.godaddy|hugedomains"
    r"|sedo|sedoparking|undeveloped)\.com$"
)
_SCRIPT = re.compile(rb"<script\b(?![^<>]{0,200}json)", re.IGNORECASE)
_LINK = re.compile(rb"<a\s", re.IGNORECASE)
_APP_ROOT = re.compile(
    rb"""<(?:div|main)\s[^<>]{0,200}\bid=["']?(?:root|app|__next|__nuxt|___gatsby)\b[^<>]{0,200}>"""
    rb"\s*+</|<app-root\b",
    re.IGNORECASE,
)
_REFRESH_URL = re.compile(r"""\s*\d\s*[;,]\s*url\s*=\s*["']?([^"'\s]+)""", re.IGNORECASE)


@lru_cache(maxsize=1)  # The crawler puts each page through several rules in a row.
def _thin_text(body: bytes) -> str | None:
    """The page's title and visible text in lower case, or None if the page is not thin."""
    runs, size = [], 0
    for run in filter(None, map(str.lstrip, text_runs(decode_page(body), _UNSEEN))):
        runs.append(run)
        size += len(run.encode())
        if size > _THIN_BYTES:
            return None
    return " ".join(unescape(" ".join(runs)).lower().split())


def is_challenge(body: bytes) -> bool:
    """Whether the page is a bot check, such as a CAPTCHA, shown in place of the content."""
    text = _thin_text(body)
    if text is None:
        return False
    # A short contact page may have a CAPTCHA on its form; a challenge publishes no address.
    return "@" not in text and bool(_CHALLENGE_WORDS.search(text) or _CHALLENGE_CODE.search(body))


def is_parked(body: bytes) -> bool:
    """Whether the page is a registrar's parking page or offers the domain for sale."""
    text = _thin_text(body)
    return text is not None and bool(_PARKED_WORDS.search(text) or _PARKING_CODE.search(body))


def is_domain_market(url: str) -> bool:
    return bool(_DOMAIN_MARKETS.search(urlsplit(url).hostname or ""))


def is_empty_shell(body: bytes) -> bool:
    """Whether the page has no content until JavaScript renders it."""
    text = _thin_text(body)
    if text is None or len(text) > _SHELL_CHARACTERS or "@" in text or not _SCRIPT.search(body):
        return False
    is_blank = len(text) < _BLANK_CHARACTERS and not _LINK.search(body)
    return is_blank or bool(_APP_ROOT.search(body))


def refresh_target(body: bytes, url: str) -> str | None:
    """Where a thin page sends its visitor within seconds, by `<meta http-equiv=refresh>`."""
    if _thin_text(body) is None:
        return None
    markup, _ = split_raw(decode_page(body), _UNSEEN)
    for tag in tags_named(markup, "meta"):
        match = _REFRESH_URL.match(tag.attributes.get("content", ""))
        if match and "refresh" in tag.attributes.get("http-equiv", "").lower():
            try:
                return urljoin(url, str(match[1]))
            except ValueError:
                return None
    return None
