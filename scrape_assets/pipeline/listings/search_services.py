"""Sets up each listing service for one run: its address, client, allowance and cache."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import url2pathname

from scrape_assets.core.campaign.sources import SearchSource
from scrape_assets.core.errors import InputError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import ENV_PREFIX, Settings
from scrape_assets.core.wording import Phrase
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.service import host_of
from scrape_assets.net.usage import Allowance, Meter
from scrape_assets.pipeline.listings import google
from scrape_assets.pipeline.listings.cache import Cache, digest, drop_older_than
from scrape_assets.pipeline.listings.geocoding import nominatim
from scrape_assets.pipeline.listings.osm import overpass
from scrape_assets.pipeline.listings.rings import Finder
from scrape_assets.pipeline.listings.terms import Term
from scrape_assets.pipeline.run import RunContext

# pyarrow is slow to import, and only Overture needs it.
if TYPE_CHECKING:
    from scrape_assets.pipeline.listings.overture.themes import Overture

_HOUR = 3600
_DAY = 24 * _HOUR
# Short enough for a daily schedule to see changes. An Overture extract is as fresh as its release.
_FRESH_SECONDS = {"overpass": 12 * _HOUR, "google": 12 * _HOUR}
_KEPT_SECONDS = {"overture": 90 * _DAY, "overpass": 90 * _DAY, "google": 12 * _HOUR}
SERVICE_SETTINGS = ("overture_url", "overpass_url", "nominatim_url", "google_places_url")


def check_services(source: SearchSource, settings: Settings) -> None:
    if source.geocoder == "nominatim":
        _web_url(settings, "nominatim_url")
    if source.source == "google":
        _web_url(settings, "google_places_url")
        _google_key(source, settings)
    elif source.source == "osm":
        _url_or_path(settings, "overpass_url")
    elif settings.overture_url:
        _url_or_path(settings, "overture_url")


def service_location(settings: Settings, name: str) -> str | Path:
    """The file that one of `SERVICE_SETTINGS` names, or the HTTP address that is asked first."""
    if name == "overture_url":
        from scrape_assets.pipeline.listings.overture.releases import first_contact

        location = _url_or_path(settings, name)
        return location if isinstance(location, Path) else first_contact(location)
    return (_url_or_path if name == "overpass_url" else _web_url)(settings, name)


def drop_expired_searches(home: Home) -> None:
    """Deletes the cached replies that are too old to use, or that their terms forbid keeping."""
    for name, seconds in _KEPT_SECONDS.items():
        drop_older_than(seconds, home.root / "cache" / "search" / name)


def reads_osm_file(source: SearchSource, settings: Settings) -> bool:
    return source.source == "osm" and isinstance(_url_or_path(settings, "overpass_url"), Path)


def open_finder(
    run: RunContext,
    source: SearchSource,
    terms: Sequence[Term],
    http: HttpClients,
    overture: Callable[[], "Overture"],
) -> AbstractContextManager[Finder]:
    if source.source == "google":
        return _google(run, source, terms, http)
    if source.source == "osm":
        return _osm(run, terms, http)
    from scrape_assets.pipeline.listings.overture.finder import OvertureFinder

    return nullcontext(OvertureFinder(overture(), terms, source.min_confidence).find)


@contextmanager
def open_nominatim(run: RunContext, http: HttpClients) -> Iterator[nominatim.Nominatim]:
    url = _web_url(run.settings, "nominatim_url")
    allowance = nominatim.nominatim_allowance(scheduled=run.campaign.schedule is not None)
    run.add_message(nominatim.CREDIT)
    meter = Meter(run.home, digest(host_of(url)), allowance)
    with http.for_service(nominatim.NOMINATIM, offline=run.options.offline, meter=meter) as client:
        yield nominatim.Nominatim(url, client, _cache(run, "nominatim"))


@contextmanager
def open_overture(run: RunContext, http: HttpClients) -> Iterator["Overture"]:
    from scrape_assets.pipeline.listings.overture import extracts, local, releases

    location: str | Path = releases.PUBLIC_CATALOGUE
    if run.settings.overture_url:
        location = _url_or_path(run.settings, "overture_url")
    if isinstance(location, Path):
        yield local.LocalOverture(location)
        return
    with http.for_service(releases.OVERTURE, offline=run.options.offline) as client:
        yield extracts.RemoteOverture(
            url=location, client=client, cache=_cache(run, "overture"), add_message=run.add_message
        )


@contextmanager
def _osm(run: RunContext, terms: Sequence[Term], http: HttpClients) -> Iterator[Finder]:
    location = _url_or_path(run.settings, "overpass_url")
    run.add_message(overpass.CREDIT)
    if isinstance(location, Path):
        yield overpass.OsmExtract(location, terms).find
        return
    allowance = overpass.overpass_allowance(
        location, scheduled=run.campaign.schedule is not None, today=datetime.now(UTC).date()
    )
    meter = Meter(run.home, digest(host_of(location)), allowance)
    with http.for_service(overpass.OVERPASS, offline=run.options.offline, meter=meter) as client:
        yield overpass.Overpass(location, terms, client, _cache(run, "overpass")).find


@contextmanager
def _google(
    run: RunContext, source: SearchSource, terms: Sequence[Term], http: HttpClients
) -> Iterator[Finder]:
    budget = Allowance(
        requests=source.max_requests,
        # A run that resumes keeps its start, and so what it has spent.
        period=run.started_at.isoformat(),
        when_spent=f"the budget of {source.max_requests} Google {Phrase.MAX_REQUESTS} is spent",
    )
    meter = Meter(run.home, digest([run.campaign.name, source.model_dump(mode="json")]), budget)
    run.add_message(google.cost_estimate(source))
    with http.for_service(google.GOOGLE_PLACES, offline=run.options.offline, meter=meter) as client:
        places = google.GooglePlaces(
            url=_web_url(run.settings, "google_places_url"),
            key=_google_key(source, run.settings),
            terms=terms,
            client=client,
            cache=_cache(run, "google"),
            with_reviews=source.reviews,
        )
        try:
            yield places.find
        finally:
            sent = google.priced(meter.usage().requests, with_reviews=source.reviews)
            run.add_message(f"Google Places: sent {sent}")
    if places.crowded_spots:
        run.add_message(
            "Some spots have more than the 60 businesses that Google lists; some are missing"
        )


def _google_key(source: SearchSource, settings: Settings) -> str:
    if not source.accept_google_terms:
        raise InputError(
            "Google's standard terms restrict storing and exporting its listings, so this source "
            f"is off. If your agreement with Google allows it, {Phrase.GOOGLE_TERMS}. "
            f"Its rows are deleted after {google.KEEP_DAYS} days"
        )
    if settings.google_places_key is None:
        raise InputError(f"a Google search needs your API key in {ENV_PREFIX}GOOGLE_PLACES_KEY")
    key = settings.google_places_key.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise InputError(f"{ENV_PREFIX}GOOGLE_PLACES_KEY holds characters that no API key has")
    return key


def _cache(run: RunContext, name: str) -> Cache:
    if run.options.refresh:
        # What this run fetched before it was interrupted still counts.
        fresh_since = run.started_at.timestamp()
    elif run.options.offline:
        fresh_since = -math.inf
    else:
        fresh_since = time.time() - _FRESH_SECONDS.get(name, math.inf)
    return Cache(run.home.folder("cache", "search", name), fresh_since)


def _url_or_path(settings: Settings, name: str) -> str | Path:
    value: str = getattr(settings, name).strip()
    if "://" in value and not value.startswith("file://"):
        return _web_url(settings, name)
    text = url2pathname(urlsplit(value).path) if value.startswith("file://") else value
    if not (path := Path(text).expanduser().absolute()).exists():
        raise InputError(f"{ENV_PREFIX}{name.upper()} is not a URL, and {path} does not exist")
    return path


def _web_url(settings: Settings, name: str) -> str:
    url: str = getattr(settings, name).strip()
    schemes = ("http", "https", "s3") if name == "overture_url" else ("http", "https")
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return url
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise InputError(f"{ENV_PREFIX}{name.upper()} must be a URL that starts with {starts}")
