"""Finds listings by trade and place."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace

from scrape_assets.core.campaign.sources import SearchSource
from scrape_assets.core.errors import AbortError, blaming
from scrape_assets.core.geography import Area, Box
from scrape_assets.core.listing import Coverage, Listing
from scrape_assets.core.settings import Settings
from scrape_assets.core.taxonomy import Trade, find_trade
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.usage import AllowanceSpentError
from scrape_assets.pipeline.listings.geocoding import gazetteer
from scrape_assets.pipeline.listings.rings import Finder, Rings
from scrape_assets.pipeline.listings.search_services import (
    check_services,
    drop_expired_searches,
    open_finder,
    open_nominatim,
)
from scrape_assets.pipeline.run import RunContext


def check_search(source: SearchSource, *, region: str | None, settings: Settings) -> None:
    """Raises `InputError` for whatever can be seen to be wrong without the network."""
    with blaming("find"):
        _trades(source)
    with blaming("source"):
        check_services(source, settings)
    with blaming("in"):
        for place in source.places:
            if not gazetteer.area_at_coordinates(place) and source.geocoder == "gazetteer":
                gazetteer.locate(place, region)


def search_listings(
    run: RunContext, source: SearchSource, http: HttpClients, coverage: Coverage
) -> Iterator[Listing]:
    """Each business, once for every trade and place that finds it."""
    check_search(source, region=run.campaign.region, settings=run.settings)
    drop_expired_searches(run.home)
    searches = [Rings(area) for area in _areas(run, source, http)]
    with open_finder(run, source, _trades(source), http) as find:
        try:
            _search(run, source, searches, find)
        except AllowanceSpentError as spent:
            if run.options.replace:
                raise AbortError(f"{spent}, so --replace would drop what was not reached") from None
            if not _open_businesses(searches):
                raise
            run.add_message(f"The search is incomplete: {spent}")
            coverage.is_whole = False
    for search in searches:
        coverage.queries.update(map(search.query, _trades(source)))
        run.add_message(f"Found {len(search.open_ids()):,} {_extent(search.area)}")
        yield from search.listings()


def _search(run: RunContext, source: SearchSource, searches: list[Rings], find: Finder) -> None:
    growing = searches
    while growing:
        for search in growing:
            search.search(find)
        found = _open_businesses(searches)
        run.progress(found, None)
        if source.target is None or found >= source.target:
            return
        growing = [search for search in growing if search.widen(source.max_radius_km)]
    run.add_message(f"The target of {source.target:,} was not reached within max_radius_km")


def _open_businesses(searches: list[Rings]) -> int:
    return len({each for search in searches for each in search.open_ids()})


def _trades(source: SearchSource) -> list[Trade]:
    return list(dict.fromkeys(map(find_trade, source.find)))


def _areas(run: RunContext, source: SearchSource, http: HttpClients) -> list[Area]:
    locate: Callable[[str, str | None], Area] = gazetteer.locate
    with ExitStack() as stack:
        if source.geocoder == "nominatim" and source.places:
            locate = stack.enter_context(open_nominatim(run, http)).locate
        region = run.campaign.region
        areas = [gazetteer.area_at_coordinates(p) or locate(p, region) for p in source.places]
    if source.radius_km:
        areas = [replace(area, radius_km=source.radius_km, box=None) for area in areas]
    areas = list(dict.fromkeys(areas))
    if source.bbox:
        box = Box(*source.bbox)
        areas.append(Area(name=str(box), centre=box.centre, box=box))
    return areas


def _extent(area: Area) -> str:
    return f"within {area.radius_km:.4g} km of {area.name}" if area.radius_km else f"in {area.name}"
