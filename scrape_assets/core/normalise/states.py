"""States, provinces and counties: their ISO 3166-2 codes, and one spelling for each."""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pycountry
from anyascii import anyascii

_SUBDIVISIONS: Any = pycountry.subdivisions
# Addresses in these countries give a state, or in Italy a province, by its letters.
_ABBREVIATING = ("AU", "BR", "CA", "IT", "US")
# Those that pycountry's translations lack or misfile.
_EVERYDAY_NAMES = {
    "AT-2": "Carinthia", "AT-3": "Lower Austria", "AT-4": "Upper Austria", "AT-6": "Styria",
    "AT-7": "Tyrol", "BE-BRU": "Brussels|Bruxelles|Brussel|Brussels Capital", "BE-VLG": "Flanders",
    "BE-WAL": "Wallonia", "BY-BR": "Brest", "CA-NL": "NF|Newfoundland", "CA-PE": "PEI",
    "CA-QC": "PQ", "CH-BS": "Basel-City",
    "CH-GE": "Geneva", "CH-LU": "Lucerne", "CN-BJ": "Beijing",
    "CZ-10": "Prague|Praha", "DE-HE": "Hesse", "DE-MV": "Mecklenburg-Western Pomerania",
    "DE-NI": "Lower Saxony", "DE-NW": "NRW|North Rhine-Westphalia", "DE-RP": "Rhineland-Palatinate",
    "DE-SN": "Saxony", "DE-ST": "Saxony-Anhalt", "DE-TH": "Thuringia", "DK-81": "North Denmark",
    "DK-84": "Capital Region", "ES-AN": "Andalusia", "ES-CN": "Canary Islands",
    "ES-CT": "Catalonia", "ES-IB": "Balearic Islands", "ES-PV": "Basque Country|País Vasco",
    "FR-BRE": "Brittany", "FR-NOR": "Normandy", "GR-B": "Central Macedonia", "GR-I": "Attica",
    "GR-M": "Crete", "IT-21": "Piedmont", "IT-23": "Aosta Valley", "IT-25": "Lombardy",
    "IT-52": "Tuscany", "IT-75": "Apulia", "IT-82": "Sicily", "IT-88": "Sardinia",
    "MX-CMX": "CDMX|Mexico City", "MX-MEX": "Estado de México|State of Mexico",
    "NL-NB": "North Brabant", "NL-NH": "North Holland", "NL-ZH": "South Holland",
    "US-DC": "Washington DC",
}  # fmt: skip
# Translations call it "London", which in an address means far more than the Square Mile.
_CITY_OF_LONDON = "GB-LND"


@lru_cache(maxsize=16_384)
def state_code(text: str, country: str) -> str | None:
    """`TX`, `Texas` and `US-TX` all give `US-TX`. A name that several states have gives None."""
    if not (key := _key(text)):
        return None
    country = country.upper()
    # The translations are slow to load, and most files need none.
    found = _usual_codes(country).get(key) or _translated_codes(country).get(key, [])
    return found[0] if len(found) == 1 else None


def states_anywhere(text: str) -> list[str]:
    """The states of any country that have this as their own or their everyday name."""
    countries = (country.alpha_2 for country in pycountry.countries if _key(text))
    return [code for country in countries for code in _usual_codes(country).get(_key(text), ())]


def state_name(code: str) -> str:
    return _plain_name(_division(code).name)


def state_spelling(code: str) -> str:
    """What an address would say: `TX` for `US-TX`, and `Bayern` for `DE-BY`."""
    country, _, letters = code.partition("-")
    if country in _ABBREVIATING and letters.isalpha():
        return letters
    return state_name(code)


def widest_state(code: str) -> str:
    """The code of the region that a province is in, or else its own."""
    parent = _division(code).parent_code
    return widest_state(parent) if parent else code


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", anyascii(name).lower().replace("&", "and"))


def _plain_name(name: str) -> str:
    """ISO writes "Catalunya [Cataluña]" and "Madrid, Comunidad de"."""
    name = re.sub(r" ?(?:\[.*|[*†])", "", name)
    head, _, tail = name.partition(", ")
    return f"{tail} {head}" if re.fullmatch(r"\w+|.* (?:of|de)", tail) else name


def _division(code: str) -> Any:
    return _SUBDIVISIONS.get(code=code)


def _divisions(country: str) -> Iterable[Any]:
    return _SUBDIVISIONS.get(country_code=country) or ()


def _by_key(names: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The codes for each name. A region takes the name that it shares with a province."""
    codes: dict[str, set[str]] = defaultdict(set)
    for name, code in names:
        codes[_key(name)].add(code)
    return {
        key: [code for code in found if widest_state(code) == code] or list(found)
        for key, found in codes.items()
    }


@cache
def _usual_codes(country: str) -> dict[str, list[str]]:
    codes = [division.code for division in _divisions(country)]
    names = _by_key(
        (name, division.code)
        for division in _divisions(country)
        for name in (
            division.name,
            _plain_name(division.name),
            division.name.partition("(")[0],
            *re.findall(r"\[(\D+)]", division.name),
            *_EVERYDAY_NAMES.get(division.code, "").split("|"),
        )
    )
    return {_key(text): [code] for code in codes for text in (code, code[3:])} | names


@cache
def _translated_codes(country: str) -> dict[str, list[str]]:
    names = {
        (words.gettext(division.name), division.code)
        for division in _divisions(country)
        if division.code != _CITY_OF_LONDON
        for words in _translations()
    }
    return _by_key((_plain_name(each), code) for name, code in names for each in name.split(";"))


@cache
def _translations() -> list[gettext.GNUTranslations]:
    found = []
    for path in Path(pycountry.LOCALES_DIR).glob("*/LC_MESSAGES/iso3166-2.mo"):
        with path.open("rb") as file:
            found.append(gettext.GNUTranslations(file))
    return found
