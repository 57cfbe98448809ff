"""Country names, in the main European languages, as two-letter codes."""

import gettext
import re
from functools import cache, lru_cache

import pycountry
from anyascii import anyascii

_LANGUAGES = (
    *("de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sk", "sv", "da", "nb", "fi", "el", "tr"),
    *("hu", "ro", "hr", "sl", "bg", "ru", "uk", "et", "lv", "lt", "ja", "zh_CN", "ko"),
)
_EVERYDAY_NAMES = {
    "AE": "UAE",
    "BN": "Brunei",
    "CD": "DR Congo|DRC|Democratic Republic of the Congo",
    "CI": "Ivory Coast",
    "CV": "Cape Verde",
    "DE": "BRD",
    "GB": "UK|Great Britain|Britain|England|Scotland|Wales|Northern Ireland|Großbritannien",
    "GR": "EL|Hellas",
    "IE": "Republic of Ireland|Éire",
    "KR": "Korea|Republic of Korea",
    "MK": "Macedonia",
    "MM": "Burma",
    "MO": "Macau",
    "NL": "Holland",
    "PS": "Palestine",
    "RU": "Russia|Russland|Россия",
    "SZ": "Swaziland",
    "TR": "Turkey",
    "US": "America|EE. UU.",
    "VA": "Vatican|Vatican City",
    "XK": "XK|Kosovo",
}


def _key(name: str) -> str:
    return re.sub(r"^the |[^a-z0-9]", "", anyascii(name).lower().replace("&", "and"))


@cache
def _codes() -> dict[str, str]:
    names = [
        (getattr(country, kind), country.alpha_2)
        for kind in ("alpha_2", "alpha_3", "name", "common_name", "official_name")
        for country in pycountry.countries
        if kind in dict(country)
    ]
    translated = []
    for language in _LANGUAGES:
        words = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)
        translated += [(words.gettext(name), code) for name, code in names if len(name) > 3]
    everyday = [(name, code) for code, all_ in _EVERYDAY_NAMES.items() for name in all_.split("|")]
    # Reversed, so that the English meaning of a name wins.
    return {_key(name): code for name, code in reversed(names + everyday + translated)}


@lru_cache(maxsize=4096)
def country_code(name: str) -> str | None:
    """`Deutschland`, `DEU` and `de` all give `DE`."""
    return _codes().get(_key(name)) or _codes().get(_key(name.partition("(")[0]))
