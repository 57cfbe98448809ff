"""Finds listings by trade and place."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

from scrape_assets.core.campaign.sources import SearchSource
from scrape_assets.core.errors import AbortError, InputError, blaming
from scrape_assets.core.geography import Area, Box
from scrape_assets.core.listing import Coverage, Listing
from scrape_assets.core.settings import Settings
from scrape_assets.core.wording import Phrase
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.usage import AllowanceSpentError
from scrape_assets.pipeline.listings.findings import Findings
from scrape_assets.pipeline.listings.geocoding import gazetteer
from scrape_assets.pipeline.listings.geocoding.regions import Region
from scrape_assets.pipeline.listings.rings import Finder, Rings
from scrape_assets.pipeline.listings.search_services import (
    check_services,
    drop_expired_searches,
    open_finder,
    open_nominatim,
    open_overture,
    reads_osm_file,
)
from scrape_assets.pipeline.listings.terms import terms_of
from scrape_assets.pipeline.listings.territories import Surveyor, Territory
from scrape_assets.pipeline.run import RunContext

Locator = Callable[[str, str | None], Area | Region]


def check_search(source: SearchSource, *, region: str | None, settings: Settings) -> None:
    """Raises `InputError` for whatever can be seen to be wrong without the network."""
    with blaming("find"):
        terms_of(source.find)
    with blaming("source"):
        check_services(source, settings)
    with blaming("in"):
        for place in source.places:
            if not gazetteer.area_at_coordinates(place) and source.geocoder == "gazetteer":
                gazetteer.locate(place, region)


def understand(
    place: str, region: str | None, radius_km: float | None, locate: Locator = gazetteer.locate
) -> Area | Region:
    """A radius is for towns and points. What has borders keeps them."""
    found = gazetteer.area_at_coordinates(place) or locate(place, region)
    if radius_km and isinstance(found, Area):
        return replace(found, radius_km=radius_km, box=None)
    return found


def search_listings(
    run: RunContext, source: SearchSource, http: HttpClients, coverage: Coverage
) -> Iterator[Listing]:
    """Each business, once for every term and place that finds it."""
    check_search(source, region=run.campaign.region, settings=run.settings)
    drop_expired_searches(run.home)
    terms = terms_of(source.find)
    findings = Findings(source, terms)
    with ExitStack() as stack:
        overture = cache(lambda: stack.enter_context(open_overture(run, http)))
        surveyor = Surveyor(
            open_overture=overture,
            searches_overture=source.source == "overture",
            reads_all_anyway=reads_osm_file(source, run.settings),
            add_message=run.add_message,
        )
        areas = _areas(run, source, http, surveyor)
        searches = [Rings(area, may_widen=source.target is not None) for area in areas]
        find = stack.enter_context(open_finder(run, source, terms, http, overture))
        try:
            yield from _search(run, source, searches, find, findings)
        except AllowanceSpentError as spent:
            if run.options.replace:
                raise AbortError(
                    f"{spent}, so {Phrase.REPLACE} would drop what was not reached"
                ) from None
            if not findings.open_count():
                raise
            run.add_message(f"The search is incomplete: {spent}")
            coverage.is_whole = False
    yield from findings.held()
    coverage.queries.update(search.query(term) for search in searches for term in terms)
    _report(run, searches, findings, is_whole=coverage.is_whole)


def _search(
    run: RunContext, source: SearchSource, searches: list[Rings], find: Finder, findings: Findings
) -> Iterator[Listing]:
    growing = searches
    while growing:
        for search in growing:
            hits = search.search(find)
            yield from (hit.listing for hit in hits if findings.add(search.area.name, hit))
        if source.target is None or findings.open_count() >= source.target:
            return
        growing = [search for search in growing if search.widen(source.max_radius_km)]
    run.add_message(f"The target of {source.target:,} was not reached {Phrase.MAX_RADIUS}")


def _areas(
    run: RunContext, source: SearchSource, http: HttpClients, surveyor: Surveyor
) -> list[Area | Territory]:
    locate: Locator = gazetteer.locate
    with ExitStack() as stack:
        if source.geocoder == "nominatim" and source.places:
            locate = stack.enter_context(open_nominatim(run, http)).locate
        region = run.campaign.region
        found = {each: understand(each, region, source.radius_km, locate) for each in source.places}
    for place, area in found.items():
        if isinstance(area, Area) and area.is_other_name:
            run.add_message(f"Taking {place!r} to mean {area.name}")
    areas = [
        surveyor.territory(each) if isinstance(each, Region) else each
        for each in dict.fromkeys(found.values())
    ]
    if source.bbox:
        box = Box(*source.bbox)
        areas.append(Area(name=str(box), centre=box.centre, box=box))
    return list(dict.fromkeys(areas))


def _report(run: RunContext, searches: list[Rings], findings: Findings, *, is_whole: bool) -> None:
    for note in findings.notes():
        run.add_message(note)
    for search in searches:
        count = findings.open_count(search.area.name)
        run.add_message(f"Found {count:,} open business{'es' * (count != 1)} {search.area}")
        if search.unplaced:
            run.add_message(
                f"Left out {len(search.unplaced):,} whose addresses do not tell whether they are"
                f" {search.area}"
            )
    misses = list(findings.misses()) if is_whole else []
    if findings.may_be_mistyped and len(run.campaign.sources) == 1:
        raise InputError(f"the search found nothing. {' '.join(misses)}")
    for miss in misses:
        run.add_message(miss)
