"""How a search's places are understood, before it runs."""

from typing import Annotated

from pydantic import Field, StringConstraints

from scrape_assets.core.campaign.sources import MAX_RADIUS_KM
from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import Area, parse_region
from scrape_assets.core.models import Record, Section
from scrape_assets.core.wording import Message
from scrape_assets.pipeline.listings.search import understand

MAX_PREVIEWED = 20


class PlacesRequest(Section):
    places: list[Annotated[str, StringConstraints(min_length=1, max_length=200)]] = Field(
        alias="in", max_length=MAX_PREVIEWED
    )
    region: str | None = None
    radius_km: float | None = Field(default=None, gt=0, le=MAX_RADIUS_KM)


class UnderstoodPlace(Record):
    given: str
    meaning: str | None = None
    problem: Message | None = None


def preview_places(request: PlacesRequest) -> list[UnderstoodPlace]:
    region = parse_region(request.region) if request.region else None
    return [_understood(place.strip(), region, request.radius_km) for place in request.places]


def _understood(place: str, region: str | None, radius_km: float | None) -> UnderstoodPlace:
    try:
        found = understand(place, region, radius_km)
    except InputError as error:
        return UnderstoodPlace(given=place, problem=str(error))
    is_settled = isinstance(found, Area) or found.kind in ("country", "state")
    later = "" if is_settled else ", which is looked up when the run starts"
    return UnderstoodPlace(given=place, meaning=f"{found}{later}")
