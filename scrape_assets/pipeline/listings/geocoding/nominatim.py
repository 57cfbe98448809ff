"""Finds any named place or postcode through Nominatim."""

from dataclasses import dataclass
from typing import Any

import httpx

from scrape_assets.core.campaign.sources import MAX_BOX_KM
from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.core.geography import Area, Box, Point
from scrape_assets.net.service import Service, ServiceClient, host_of, with_path
from scrape_assets.net.usage import Allowance
from scrape_assets.pipeline.listings.cache import Cache

# A 429 means that the client is blocked.
NOMINATIM = Service(name="Nominatim", limited_wait=None)
CREDIT = "Places found by Nominatim, © OpenStreetMap contributors (ODbL)"

_CLEAR_LEAD = 0.1
"""A place this much more important than others of its name is chosen without a qualifier."""
_SAME_PLACE_KM = 30
_SPOT_KM = 1
_SPOT_RADIUS_KM = 5


def nominatim_allowance(*, scheduled: bool) -> Allowance:
    """Its policy allows a request a second, and four a minute to a script that recurs."""
    return Allowance(gap_seconds=15 if scheduled else 1)


@dataclass(frozen=True, slots=True)
class _Result:
    name: str
    centre: Point
    box: Box
    country: str | None
    importance: float


@dataclass(frozen=True, slots=True)
class Nominatim:
    url: str
    client: ServiceClient
    cache: Cache

    def locate(self, place: str, region: str | None) -> Area:
        results = self._search(place)
        if not results:
            raise InputError(f"unknown place {place!r}: Nominatim finds nothing by that name")
        first, *others = [result for result in results if result.country == region] or results
        rivals = [
            result
            for result in others
            if result.importance > first.importance - _CLEAR_LEAD
            and not first.box.contains(result.centre)
            and first.centre.km_to(result.centre) > _SAME_PLACE_KM
        ]
        if rivals:
            names = "; ".join(result.name for result in (first, *rivals))
            raise InputError(f"{place!r} is ambiguous: name one of {names}")
        if first.box.diagonal_km > MAX_BOX_KM or first.box.west > first.box.east:
            raise InputError(f"{place!r} is more than {MAX_BOX_KM} km across: name a part of it")
        is_spot = first.box.diagonal_km < _SPOT_KM
        return Area(
            name=place,
            centre=first.centre,
            radius_km=_SPOT_RADIUS_KM if is_spot else 0,
            box=None if is_spot else first.box,
            country=first.country,
        )

    def _search(self, place: str) -> list[_Result]:
        url = with_path(self.url.removesuffix(".php"), "search")
        query = {"q": place, "format": "jsonv2", "addressdetails": "1", "limit": "10"}
        if (found := self.cache.get([url, query])) is not None:
            return [_result(each) for each in found]
        reply = self.client.request("GET", str(httpx.URL(url).copy_merge_params(query)))
        if reply.status != 200:
            blocked = ": it blocks this client; see its usage policy" * (reply.status in (403, 429))
            raise AbortError(f"Nominatim at {host_of(url)} answered HTTP {reply.status}{blocked}")
        try:
            results = [_result(each) for each in reply.json()]
        except (KeyError, TypeError, ValueError, AttributeError):
            raise AbortError(f"{host_of(url)} did not answer as Nominatim does") from None
        self.cache.put([url, query], reply.json())
        return results


def _result(found: Any) -> _Result:
    south, north, west, east = map(float, found["boundingbox"])
    return _Result(
        name=found["display_name"],
        centre=Point(float(found["lat"]), float(found["lon"])),
        box=Box(west, south, east, north),
        country=found.get("address", {}).get("country_code", "").upper() or None,
        importance=float(found.get("importance") or 0),
    )
