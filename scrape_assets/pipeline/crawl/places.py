"""Candidate URLs for a site's home page, and for contact pages that nothing links to."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from scrape_assets.pages.keywords import fold
from scrape_assets.pages.link_topics import TOPICS

_USUAL_PATHS = ("contact", "contact-us", "about", "impressum")
_PATHS_BY_LANGUAGE = {
    **dict.fromkeys(("cs", "da", "et", "nb", "no", "pl", "sk", "sv"), ("kontakt",)),
    "de": ("kontakt", "impressum"),
    "es": ("contacto",),
    "fi": ("yhteystiedot",),
    "fr": ("contact", "mentions-legales"),
    "hu": ("kapcsolat",),
    "it": ("contatti",),
    "pt": ("contato", "contactos"),
    "ru": ("contacts", "kontakty"),
    "tr": ("iletisim",),
}
_CONTACT_NAMES = [name for name, topic in TOPICS.items() if topic.name in ("contact", "imprint")]
_LANGUAGE = re.compile(rb"""<html\b[^<>]{0,500}?\blang=["']?([a-z]{2})\b""", re.IGNORECASE)


def home_url(site: str, website: str) -> str:
    """The root of the site that `website` is on; on a shared host, the folder in its key."""
    parts = urlsplit(website)
    depth = site.count("/")
    segments = parts.path.split("/")
    if depth and not any(segments[depth + 1 :]):
        return website
    return f"{parts.scheme}://{parts.netloc}{'/'.join(segments[: depth + 1]) if depth else '/'}"


def on_origin_of(url: str, other: str) -> str:
    origin = urlsplit(other)
    return urlsplit(url)._replace(scheme=origin.scheme, netloc=origin.netloc).geturl()


def other_spellings(url: str) -> list[str]:
    """The same page with the other scheme, and with or without `www`."""
    parts = urlsplit(url)
    schemes = (parts.scheme, "http" if parts.scheme == "https" else "https")
    hosts = [parts.netloc]
    if parts.netloc.startswith("www."):
        hosts.append(parts.netloc.removeprefix("www."))
    elif re.search(r"\.[^\d.][^.]*$", parts.hostname or ""):
        hosts.append(f"www.{parts.netloc}")
    urls = [parts._replace(scheme=s, netloc=h).geturl() for h in hosts for s in schemes]
    return urls[1:]


def usual_contact_urls(home: str, body: bytes) -> list[str]:
    """Common paths, those of the page's language or else of its domain's ending first."""
    declared = _LANGUAGE.search(body, 0, 4096)
    ending = (urlsplit(home).hostname or "").rpartition(".")[2]
    language = declared[1].decode().lower() if declared else ending
    paths = dict.fromkeys((*_PATHS_BY_LANGUAGE.get(language, ()), *_USUAL_PATHS))
    return [urljoin(home if home.endswith("/") else f"{home}/", path) for path in paths]


def names_contact_page(url: str) -> bool:
    """Whether a URL is that of a contact page or an imprint, rather than an about or legal page."""
    parts = urlsplit(url)
    text = re.sub(r"[-_+]", " ", fold(unquote(f"{parts.path}?{parts.query}")))
    return any(name in text for name in _CONTACT_NAMES)
