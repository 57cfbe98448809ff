"""Infers a page's country, for phone numbers written without a country code."""

import re

import phonenumbers

from scrape_assets.pages.document import Document
from scrape_assets.pages.keywords import words
from scrape_assets.pages.phones.numbers import read_number
from scrape_assets.pages.records import Business

# Country domains that are sold worldwide for their letters.
_VANITY = words("AC AG AI AM CC CO FM GG IO LA LY ME NU SH SO TK TO TV VC WS")
# Languages that are mainly spoken in one country.
_HOME_OF = {code: code.upper() for code in words("bg fi hr hu is it lt lv no pl ro sk th tr")}
_HOME_OF |= {"cs": "CZ", "da": "DK", "et": "EE", "he": "IL", "ja": "JP", "ko": "KR", "nb": "NO"}
_HOME_OF |= {"sl": "SI", "sv": "SE", "uk": "UA", "vi": "VN"}
_LANGUAGE = re.compile(r"""<html\s[^<>]{0,500}?lang=["']?([a-z]{2})(?:[-_]([a-z]{2}))?\b""", re.I)
_INTERNATIONAL = re.compile(r"\+[0-9][0-9 ().-]{6,20}[0-9]")
_NORTH_AMERICAN_ADDRESS = re.compile(
    r", ?(?:(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI"
    r"|S[CD]|T[NX]|UT|V[AT]|W[AIVY]),? [0-9]{5}"
    r"|(?:AB|BC|MB|N[BLS]|ON|PE|QC|SK),? [A-Z][0-9][A-Z])\b"
)
_NORTH_AMERICAN_NUMBER = re.compile(
    r"\([2-9][0-9]{2}\) ?[2-9][0-9]{2}-[0-9]{4}\b|1-8[0-8]{2}-[2-9][0-9]{2}-[0-9]{4}\b"
)


def known_region(code: str | None) -> str | None:
    """`code` as a `phonenumbers` region, or None if it is not one."""
    region = (code or "").strip().upper()
    region = {"UK": "GB", "USA": "US", "UNITED STATES": "US"}.get(region, region)
    return region if region in phonenumbers.SUPPORTED_REGIONS else None


def region_of(document: Document, business: Business | None) -> str | None:
    """The country that the page itself shows, from the surest sign to the weakest."""
    return (
        known_region(business.country if business else None)
        or _by_domain(document.host)
        or ("US" if _NORTH_AMERICAN_ADDRESS.search(document.text) else None)
        or _by_international_numbers(document)
        or _by_language(document.markup)
        or ("US" if _NORTH_AMERICAN_NUMBER.search(document.text) else None)
    )


def _by_domain(host: str) -> str | None:
    ending = host.rpartition(".")[2].upper()
    return known_region(ending) if ending not in _VANITY or ".com." in host else None


def _by_international_numbers(document: Document) -> str | None:
    links = " ".join(href for href in document.hrefs if href.startswith("tel:"))
    written = _INTERNATIONAL.findall(f"{links} {document.text}")[:20]
    regions = {number.region for each in written if (number := read_number(each, None))}
    return known_region(regions.pop()) if len(regions) == 1 else None


def _by_language(markup: str) -> str | None:
    found = _LANGUAGE.search(markup, 0, 5_000)
    if not found:
        return None
    country = (found[2] or "").upper()
    # Site builders everywhere default to American English.
    return None if country == "US" else known_region(country) or _HOME_OF.get(found[1].lower())
