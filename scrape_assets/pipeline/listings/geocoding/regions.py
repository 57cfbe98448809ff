"""Places with borders: countries, states, postcodes and districts, as the user named them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal

import pycountry

from scrape_assets.core.geography import Area, Box
from scrape_assets.core.normalise.countries import country_names
from scrape_assets.core.normalise.states import (
    state_code,
    state_name,
    states_anywhere,
    widest_state,
)
from scrape_assets.pipeline.listings.geocoding.atlas import extent_of
from scrape_assets.pipeline.listings.geocoding.towns import folded

WORLD = Box(-180, -90, 180, 90)
STATES_KNOWN = ("US", "CA", "AU", "DE", "GB", "CH", "BE")
"""The countries whose states' bare names and codes are taken for them, before any town's."""

_DISTRICT_WORD = re.compile(
    r"\b(?:state|county|parish|borough|district|municipality|township|neighbou?rhood|province"
    r"|region|landkreis|kreis|bezirk|d[eé]partement|arrondissement|provincia|comarca|gemeente)\b"
    r"(?: of\b)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Scope:
    """Where a name is looked for. Without codes, that is anywhere."""

    codes: frozenset[str]
    """ISO codes such as `CA` and `US-CA`."""
    town: Area | None = None

    @property
    def countries(self) -> set[str]:
        return {code[:2] for code in self.codes}

    def boxes(self) -> list[Box]:
        if self.town:
            return self.town.boxes()
        extents = (extent_of(code) or extent_of(code[:2]) or WORLD for code in sorted(self.codes))
        return list(dict.fromkeys(extents)) or [WORLD]

    def allows(self, country: str | None, state: str | None) -> bool:
        if not self.codes or country in self.codes or state in self.codes:
            return True
        return state is None and country in self.countries


@dataclass(frozen=True, slots=True, kw_only=True)
class Region:
    kind: Literal["country", "state", "postcode", "district"]
    name: str
    """A country's or a state's ISO code, or else as given."""
    scope: Scope
    if_unknown: str = ""
    """What to tell the user if the data has no such place."""

    @property
    def label(self) -> str:
        return full_name(self.name) if self.kind in ("country", "state") else self.name

    def __str__(self) -> str:
        if self.kind in ("country", "state"):
            return f"the whole of {self.label}"
        within = " or ".join(map(full_name, sorted(self.scope.codes))) or "any country"
        within = self.scope.town.name if self.scope.town else within
        kind = "postcode" if self.kind == "postcode" else "county or district"
        return f"the {kind} {self.name} in {within}"


def whole(code: str) -> Region:
    kind: Literal["country", "state"] = "state" if "-" in code else "country"
    return Region(kind=kind, name=code, scope=Scope(frozenset({code})))


def full_name(code: str) -> str:
    if "-" in code:
        return f"{state_name(code)}, {code[:2]}"
    country = pycountry.countries.get(alpha_2=code)
    return str(getattr(country, "common_name", country.name)) if country else code


def regions_called(name: str) -> frozenset[str]:
    """The countries of that name or code, and the states in `STATES_KNOWN`."""
    states = filter(is_state, states_called(name, set(STATES_KNOWN)))
    return frozenset(_countries().get(folded(name), ())).union(states)


def states_called(name: str, countries: set[str]) -> frozenset[str]:
    """In `countries`, or anywhere if there are none. A bare code could be many countries'."""
    if not countries:
        return frozenset(states_anywhere(name) if len(name) > 3 else ())
    return frozenset(filter(None, (state_code(name, country) for country in countries)))


def is_state(code: str) -> bool:
    return widest_state(code) == code


def without_district_word(name: str) -> str:
    return _DISTRICT_WORD.sub("", name).strip() or name


@cache
def _countries() -> dict[str, set[str]]:
    countries = defaultdict(set)
    for name, code in country_names():
        countries[folded(name)].add(code)
    return countries
