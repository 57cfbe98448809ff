"""Looks up a country, state or province by its name or code."""

from collections import defaultdict
from functools import cache

import pycountry

from scrape_assets.core.normalise.countries import country_names
from scrape_assets.pipeline.listings.geocoding.towns import Town, folded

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


def division_code(town: Town) -> str | None:
    """The ISO code of the town's state or province, in the countries where that is known."""
    if town.country in _LETTERED_DIVISIONS:
        return town.division or None
    codes = _NUMBERED_DIVISIONS.get(town.country, "").split()
    return {f"{number:02}": code for number, code in enumerate(codes, 1)}.get(town.division)


def regions_called(name: str) -> frozenset[str]:
    """ISO codes such as `CA` and `US-CA`."""
    return frozenset(_regions().get(folded(name), ()))


def regions_implied_by(name: str) -> frozenset[str]:
    """As `regions_called`. Any other county or province stands for its country."""
    return regions_called(name) or frozenset(_countries_by_division().get(folded(name), ()))


def lies_in(town: Town, regions: frozenset[str]) -> bool:
    return town.country in regions or f"{town.country}-{division_code(town)}" in regions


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
