"""Understands a place such as "Austin, TX", "Texas" or "78701", without the network."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import fuzz

from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import Area, Point
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.geocoding.atlas import state_of
from scrape_assets.pipeline.listings.geocoding.postcodes import split_postcode
from scrape_assets.pipeline.listings.geocoding.regions import (
    STATES_KNOWN,
    Region,
    Scope,
    full_name,
    is_state,
    regions_called,
    states_called,
    whole,
    without_district_word,
)
from scrape_assets.pipeline.listings.geocoding.towns import (
    Town,
    folded,
    towns_called,
    towns_resembling,
)

# A Swedish or Czech postcode would pass for two numbers.
_COORDINATES = re.compile(r"(?!\d{3} \d\d$)([-+]?\d+(?:\.\d+)?)\s*[, ]\s*([-+]?\d+(?:\.\d+)?)")
_COORDINATES_RADIUS_KM = 10
_DOMINANCE = 10
"""A town this many times larger than others of its name is chosen without a qualifier."""
_CITY_STATE_POPULATION = 25_000
_KNOWN_BY_PART_POPULATION = 100_000
_CANDIDATES_SHOWN = 8
_MOST_QUALIFIERS = 2
_MISSPELT = 88
_OTHER_WAYS = f"give coordinates (LAT,LON) or {Phrase.NOMINATIM}"
_STATE_WORD = re.compile(r"^state of | state$", re.IGNORECASE)
# These only say where a town is: "Stratford-upon-Avon", "Freiburg im Breisgau".
_LOCATING = re.compile(r"\(|[ -](?:am|an|auf|bei|by|de|del|di|en|im|in|nad|ob|on|sur|upon)[ -]")


def area_at_coordinates(place: str) -> Area | None:
    if not (match := _COORDINATES.fullmatch(place)):
        return None
    centre = Point(*map(float, match.groups()))
    if abs(centre.latitude) > 90 or abs(centre.longitude) > 180:
        raise InputError(f"{place!r} is not on the globe: give the latitude, then the longitude")
    return Area(name=place, centre=centre, radius_km=_COORDINATES_RADIUS_KM)


@lru_cache(maxsize=1024)
def locate(place: str, region: str | None) -> Area | Region:
    """The circle around a town, or a place with borders. Namesakes in `region` come first."""
    if postcode := _postcode(place, region):
        return postcode
    for name, qualifiers in _readings(place):
        if found := _named(place, name, qualifiers, region):
            return found
    for name, qualifiers in reversed(list(_readings(place))):
        scope = _scope(qualifiers, region)
        if scope and (found := _within(place, name, scope)):
            return found
    raise InputError(_why_unknown(place))


def _postcode(place: str, region: str | None) -> Region | None:
    # Dutch postcodes end in two letters.
    is_dutch = region == "NL" or "NL" in regions_called(_parts(place)[-1])
    found = split_postcode(_parts(place), lambda text: not is_dutch and regions_called(text))
    if not found:
        return None
    code, qualifiers = found
    if not (scope := _scope(qualifiers, region)):
        raise InputError(
            f"unknown place {place!r}: give a postcode and its country, as in 78701, US"
        )
    advice = f"no business in Overture has the postcode {place!r}: check it, or {_OTHER_WAYS}"
    return Region(kind="postcode", name=code, scope=scope, if_unknown=advice)


def _named(
    place: str, name: str, qualifiers: list[str], region: str | None
) -> Area | Region | None:
    """A town, or a country or state, which comes before the small towns of its name."""
    towns = _qualified(towns_called(name), qualifiers)
    towns = [town for town in towns if not _is_small_part(name, town)]
    if codes := _regions(name, qualifiers):
        at_home = {code for code in codes if code[:2] == region}
        # "New York" and "Singapore" are cities too, but "Florida" is not the town in Cuba.
        near = codes | ({"US"} if folded(name) == "washington" else set())
        # "Ontario, CA" is in California.
        near |= {code for each in qualifiers for code in regions_called(each) if "-" in code}
        towns = [
            town
            for town in towns
            if town.population >= _CITY_STATE_POPULATION
            and (not _is_part(name, town) or folded(name) == "newyork")
            and (_lies_in(town, near) or (town.country == region and not at_home))
        ]
        if not towns:
            return _one_of(place, at_home or codes)
    if not towns or (not qualifiers and _is_rather_a_state(name, towns, region)):
        return None
    town = _likeliest(place, name, [each for each in towns if each.country == region] or towns)
    return Area(
        name=_full_name(town),
        centre=town.centre,
        radius_km=_usual_radius_km(town),
        country=town.country,
        is_other_name=folded(name) != folded(town.name),
    )


def _is_rather_a_state(name: str, towns: list[Town], region: str | None) -> bool:
    """Jalisco is a state before it is a village."""
    if any(
        town.population >= _KNOWN_BY_PART_POPULATION
        or (town.population >= _CITY_STATE_POPULATION and folded(town.name) == folded(name))
        for town in towns
    ):
        return False
    return any(map(is_state, states_called(name, {region} if region else set())))


def _regions(name: str, qualifiers: list[str]) -> frozenset[str]:
    """Codes count in capitals alone: "Ely" and "Rio" are towns, whatever else they stand for."""
    if len(name) <= 3 and not name.isupper():
        return frozenset()
    codes = regions_called(name)
    if not codes and _STATE_WORD.search(name):
        codes = frozenset(code for code in regions_called(_STATE_WORD.sub("", name)) if "-" in code)
    for countries in map(regions_called, qualifiers):
        codes = frozenset(code for code in codes if code[:2] in countries)
    return codes


def _within(place: str, name: str, scope: Scope) -> Region | None:
    """Any other country's state, or what only Overture's boundaries can tell."""
    states = states_called(_STATE_WORD.sub("", name), scope.countries)
    # Whoever says "Long Island" hardly means the one in the Bahamas.
    is_doubtful = not scope.codes and any(_is_small_part(name, each) for each in towns_called(name))
    if (states := frozenset(filter(is_state, states))) and not is_doubtful:
        return _one_of(place, states)
    if without_district_word(name) == name and (not scope.codes or _is_misspelt(name, scope)):
        return None
    return Region(kind="district", name=name, scope=scope, if_unknown=_why_unknown(place))


def _one_of(place: str, codes: frozenset[str] | set[str]) -> Region:
    if len(codes) > 1:
        names = (full_name(code) + f", {code}" * ("-" not in code) for code in sorted(codes))
        raise InputError(f"{place!r} is ambiguous: name one of {'; '.join(names)}")
    return whole(*codes)


def _scope(qualifiers: list[str], region: str | None) -> Scope | None:
    """None if what follows a name is not understood."""
    if not qualifiers:
        return Scope(frozenset(filter(None, [region])))
    if not regions_called(qualifiers[0]):
        around = _named(", ".join(qualifiers), qualifiers[0], qualifiers[1:], region)
        if isinstance(around, Area) and around.country:
            return Scope(frozenset({around.country}), around)
    codes = _regions_implied_by(qualifiers[0])
    for wider in map(_regions_implied_by, qualifiers[1:]):
        codes = frozenset(code for code in codes if code[:2] in wider or code in wider)
    at_home = frozenset(code for code in codes if code[:2] == region)
    return Scope(at_home or codes) if codes else None


def _is_part(name: str, town: Town) -> bool:
    own, given = (
        {folded(word) for word in re.split(r"[\s-]+", each)} for each in (town.name, name)
    )
    return given < own


def _is_small_part(name: str, town: Town) -> bool:
    """Long Island is not Long Island City, though Frankfurt is Frankfurt am Main."""
    is_known = town.population >= _KNOWN_BY_PART_POPULATION or _LOCATING.search(town.name)
    return _is_part(name, town) and not is_known


def _is_misspelt(name: str, scope: Scope) -> bool:
    return any(
        fuzz.ratio(folded(name), folded(town.name)) >= _MISSPELT and _lies_in(town, scope.codes)
        for town in towns_resembling(name)
    )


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


def _qualified(towns: list[Town], qualifiers: list[str]) -> list[Town]:
    for regions in map(_regions_implied_by, qualifiers):
        towns = [town for town in towns if _lies_in(town, regions)]
    return towns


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
    towns = sorted(towns_called(name), key=lambda town: -town.population)
    similar = [] if _qualified(towns, qualifiers[-1:]) else towns_resembling(name)
    understood = [qualifier for qualifier in qualifiers if _regions_implied_by(qualifier)]
    likely = _qualified([*towns, *similar], understood) or towns or similar
    names = list(dict.fromkeys(map(_full_name, likely)))[:3]
    guess = f"did you mean {' or '.join(map(repr, names))}? Otherwise " if names else ""
    return f"unknown place {place!r}: {guess}{_OTHER_WAYS}"


def _full_name(town: Town) -> str:
    state = state_of(town) if town.country in STATES_KNOWN else None
    return ", ".join(filter(None, (town.name, state and state[3:], town.country)))


def _usual_radius_km(town: Town) -> int:
    """A town's width grows about as the square root of its population."""
    return min(40, max(5, round(math.sqrt(town.population) / 50)))


def _regions_implied_by(name: str) -> frozenset[str]:
    """As `regions_called`. Any other county or province stands for its country."""
    return regions_called(name) or frozenset(code[:2] for code in states_called(name, set()))


def _lies_in(town: Town, regions: frozenset[str]) -> bool:
    return town.country in regions or state_of(town) in regions
