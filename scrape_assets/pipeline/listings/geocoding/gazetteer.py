"""Finds the town that a place such as "Austin, TX" means, without the network."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

import pycountry

from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import Area, Point
from scrape_assets.core.normalise.countries import country_names
from scrape_assets.pipeline.listings.geocoding.towns import (
    Town,
    folded,
    towns_called,
    towns_resembling,
)

_COORDINATES = re.compile(r"([-+]?\d+(?:\.\d+)?)\s*[, ]\s*([-+]?\d+(?:\.\d+)?)")
_COORDINATES_RADIUS_KM = 10
_DOMINANCE = 10
"""A town this many times larger than others of its name is chosen without a qualifier."""
_CITY_STATE_POPULATION = 25_000
_CANDIDATES_SHOWN = 8
_MOST_QUALIFIERS = 2
_OTHER_WAYS = "give coordinates (LAT,LON) or a bounding box, or use the nominatim geocoder"
# GeoNames numbers these countries' divisions from 01; here are their ISO codes in that order.
_NUMBERED_DIVISIONS = {
    "AU": "ACT NSW NT QLD SA TAS VIC WA",
    "CA": "AB BC MB NB NL - NS ON PE QC SK YT NT NU",
    "DE": "BW BY HB HH HE NI NW RP SL SH BB MV SN ST TH BE",
}
# In these countries, GeoNames uses the ISO codes.
_LETTERED_DIVISIONS = ("US", "GB", "CH", "BE")
_DIVISION_NAMES = {
    "Bavaria": "DE-BY", "Hesse": "DE-HE", "Lower Saxony": "DE-NI", "NRW": "DE-NW",
    "North Rhine-Westphalia": "DE-NW", "Saxony": "DE-SN", "Wales": "GB-WLS",
}  # fmt: skip


def area_at_coordinates(place: str) -> Area | None:
    if not (match := _COORDINATES.fullmatch(place)):
        return None
    centre = Point(*map(float, match.groups()))
    if abs(centre.latitude) > 90 or abs(centre.longitude) > 180:
        raise InputError(f"{place!r} is not on the globe: give the latitude, then the longitude")
    return Area(name=place, centre=centre, radius_km=_COORDINATES_RADIUS_KM)


@lru_cache(maxsize=1024)
def locate(place: str, region: str | None) -> Area:
    """The circle around the town. Among namesakes, those in `region` come first."""
    for name, qualifiers in _readings(place):
        if towns := _candidates(name, qualifiers):
            at_home = [town for town in towns if town.country == region]
            town = _likeliest(place, name, at_home or towns)
            return Area(
                name=_full_name(town),
                centre=town.centre,
                radius_km=_usual_radius_km(town),
                country=town.country,
            )
    raise InputError(_why_unknown(place))


def _readings(place: str) -> Iterator[tuple[str, list[str]]]:
    """The ways to split `place` into a name and what follows it, as commas are optional."""
    name, *qualifiers = _parts(place)
    yield name, qualifiers
    words = name.split() if len(qualifiers) < _MOST_QUALIFIERS else []
    for cut in range(len(words) - 1, 0, -1):
        if _regions_implied_by(tail := " ".join(words[cut:])):
            yield from _readings(", ".join([" ".join(words[:cut]), tail, *qualifiers]))


def _parts(place: str) -> list[str]:
    return [part.strip() for part in place.split(",") if part.strip()] or [place]


def _candidates(name: str, qualifiers: list[str]) -> list[Town]:
    towns = _qualified(towns_called(name), qualifiers)
    if not qualifiers and _is_region_name(name):
        # "New York" and "Singapore" are cities too, but "Florida" is not the town in Cuba.
        regions = _regions_called(name) | ({"US"} if folded(name) == "washington" else set())
        return [
            town
            for town in towns
            if _lies_in(town, regions) and town.population >= _CITY_STATE_POPULATION
        ]
    return towns


def _qualified(towns: list[Town], qualifiers: list[str]) -> list[Town]:
    for regions in map(_regions_implied_by, qualifiers):
        towns = [town for town in towns if _lies_in(town, regions)]
    return towns


def _is_region_name(name: str) -> bool:
    """Codes are left out: "Ely" and "Rio" are towns, whatever else they stand for."""
    is_code = len(name) <= 3 and not name.isupper()
    return not is_code and bool(_regions_called(name))


def _likeliest(place: str, name: str, towns: list[Town]) -> Town:
    def weight(town: Town) -> float:
        # Other names include former ones and nicknames, so they count for less.
        is_own_name = folded(town.name) == folded(name)
        return max(town.population, 500) / (1 if is_own_name else 5)

    first, *others = sorted(towns, key=weight, reverse=True)
    # A district or an old centre that shares the town's name is no rival.
    rivals = [town for town in others if town.centre.km_to(first.centre) > _usual_radius_km(first)]
    if not rivals or weight(first) >= _DOMINANCE * weight(rivals[0]):
        return first
    shown = "; ".join(
        f"{_full_name(town)} ({town.population:,} people, at "
        f"{town.centre.latitude:.3f},{town.centre.longitude:.3f})"
        for town in [first, *rivals][:_CANDIDATES_SHOWN]
    )
    raise InputError(
        f"{place!r} is ambiguous: add the state or country, or give the coordinates, of {shown}"
    )


def _why_unknown(place: str) -> str:
    name, *qualifiers = _parts(place)
    if not qualifiers and _is_region_name(name):
        return f"{place!r} is a country or state: name a town and where it is, {_OTHER_WAYS}"
    towns = sorted(towns_called(name), key=lambda town: -town.population)
    similar = [] if _qualified(towns, qualifiers[-1:]) else towns_resembling(name)
    understood = [qualifier for qualifier in qualifiers if _regions_implied_by(qualifier)]
    likely = _qualified([*towns, *similar], understood) or towns or similar
    names = list(dict.fromkeys(map(_full_name, likely)))[:3]
    guess = f"did you mean {' or '.join(map(repr, names))}? Otherwise " if names else ""
    return f"unknown place {place!r}: {guess}{_OTHER_WAYS}"


def _full_name(town: Town) -> str:
    return ", ".join(filter(None, (town.name, _division_code(town), town.country)))


def _usual_radius_km(town: Town) -> int:
    """A town's width grows about as the square root of its population."""
    return min(40, max(5, round(math.sqrt(town.population) / 50)))


def _division_code(town: Town) -> str | None:
    """The ISO code of the town's state or province, in the countries where that is known."""
    if town.country in _LETTERED_DIVISIONS:
        return town.division or None
    codes = _NUMBERED_DIVISIONS.get(town.country, "").split()
    return {f"{number:02}": code for number, code in enumerate(codes, 1)}.get(town.division)


def _regions_called(name: str) -> frozenset[str]:
    """ISO codes such as `CA` and `US-CA`."""
    return frozenset(_regions().get(folded(name), ()))


def _regions_implied_by(name: str) -> frozenset[str]:
    """As `_regions_called`. Any other county or province stands for its country."""
    return _regions_called(name) or frozenset(_countries_by_division().get(folded(name), ()))


def _lies_in(town: Town, regions: frozenset[str]) -> bool:
    return town.country in regions or f"{town.country}-{_division_code(town)}" in regions


@cache
def _countries_by_division() -> dict[str, set[str]]:
    countries = defaultdict(set)
    for division in pycountry.subdivisions:
        countries[folded(division.name)].add(division.country_code)
    return countries


@cache
def _regions() -> dict[str, set[str]]:
    names = [*country_names(), *_DIVISION_NAMES.items()]
    divided = {*_NUMBERED_DIVISIONS, *_LETTERED_DIVISIONS}
    for division in pycountry.subdivisions:
        if division.country_code in divided and division.parent_code is None:
            names += [(division.code[3:], division.code), (division.name, division.code)]
    regions = defaultdict(set)
    for name, code in names:
        regions[folded(name)].add(code)
    return regions
