"""Country names, in the main European languages, as two-letter codes."""

import gettext
import re
from functools import cache, lru_cache

import pycountry
from anyascii import anyascii

from scrape_assets.core.geonames import names_of_countries

_LANGUAGES = (
    *("de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sk", "sv", "da", "nb", "fi", "el", "tr"),
    *("hu", "ro", "hr", "sl", "bg", "ru", "uk", "et", "lv", "lt", "ja", "zh_CN", "ko"),
)
_EVERYDAY_NAMES = {
    "AE": "UAE", "AT": "Österreich", "BE": "België|Belgique", "BR": "Brasil",
    "CD": "DR Congo", "CH": "Schweiz|Suisse", "CV": "Cape Verde", "DE": "Deutschland",
    "DK": "Danmark", "ES": "España", "FI": "Suomi", "GB": "UK|Great Britain|Britain|Großbritannien",
    "IE": "Republic of Ireland|Éire", "IT": "Italia", "KR": "Republic of Korea",
    "NL": "Nederland|Holland", "NO": "Norge", "PL": "Polska", "RU": "Russland|Россия",
    "SE": "Sverige", "SZ": "Swaziland", "US": "America|EE. UU.",
}  # fmt: skip
# In a country column these mean the country. In a search they may mean a town or a division.
_AMBIGUOUS_NAMES = {
    "GB": "England|Scotland|Wales|Northern Ireland", "GR": "EL|Hellas", "KR": "Korea",
    "CD": "DRC", "DE": "BRD", "MK": "Macedonia", "MM": "Burma", "MO": "Macau",
    "PS": "Palestine", "VA": "Vatican City",
}  # fmt: skip
_DISSOLVED = ("AN", "CS")


def _pairs(names: dict[str, str]) -> list[tuple[str, str]]:
    return [(name, code) for code, joined in names.items() for name in joined.split("|")]


def country_names() -> list[tuple[str, str]]:
    """Each ISO, GeoNames and everyday name or code of a country, with its two-letter code."""
    iso = [
        (getattr(country, kind), country.alpha_2)
        for kind in ("alpha_2", "alpha_3", "name", "common_name", "official_name")
        for country in pycountry.countries
        if kind in dict(country)
    ]
    geonames = [
        (name, code)
        for code, names in names_of_countries().items()
        for name in names
        if code not in _DISSOLVED
    ]
    return iso + geonames + _pairs(_EVERYDAY_NAMES)


def _key(name: str) -> str:
    return re.sub(r"^the |[^a-z0-9]", "", anyascii(name).lower().replace("&", "and"))


def _by_key(names: list[tuple[str, str]]) -> dict[str, str]:
    # Reversed, so that the first meaning of a name wins.
    return {_key(name): code for name, code in reversed(names)}


@cache
def _english_codes() -> dict[str, str]:
    return _by_key(country_names() + _pairs(_AMBIGUOUS_NAMES))


@cache
def _translated_codes() -> dict[str, str]:
    names = country_names()
    translated = []
    for language in _LANGUAGES:
        words = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)
        translated += [(words.gettext(name), code) for name, code in names if len(name) > 3]
    return _by_key(translated)


def _code(name: str) -> str | None:
    # The translations are slow to load, and most files need none.
    return _english_codes().get(_key(name)) or _translated_codes().get(_key(name))


@lru_cache(maxsize=4096)
def country_code(name: str) -> str | None:
    """`Deutschland`, `DEU` and `de` all give `DE`."""
    return _code(name) or _code(name.partition("(")[0])
