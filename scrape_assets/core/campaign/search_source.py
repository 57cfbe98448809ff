"""A search by trade and place as a campaign's source."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from scrape_assets.core.campaign.section import Section
from scrape_assets.core.geography import Box

MAX_RADIUS_KM = 1000
MAX_BOX_KM = 3000

_Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    Field(coerce_numbers_to_str=True),
]
_Radius = Annotated[float, Field(gt=0, le=MAX_RADIUS_KM)]


class SearchSource(Section):
    find: tuple[_Name, ...] = Field(min_length=1, max_length=200)
    places: tuple[_Name, ...] = Field(default=(), alias="in", max_length=1000)
    bbox: tuple[float, float, float, float] | None = None
    """West, south, east and north, in degrees."""
    source: Literal["overture", "osm", "google"] = "overture"
    radius_km: _Radius | None = None
    """Around each place. By default it follows the place's size."""
    target: int | None = Field(default=None, ge=1)
    """Widen the areas in rings until this many open businesses are found."""
    max_radius_km: _Radius = 100
    geocoder: Literal["gazetteer", "nominatim"] = "gazetteer"
    accept_google_terms: bool = False
    max_requests: int = Field(default=200, ge=1)
    """The most paid requests that one run may send to Google."""

    @property
    def title(self) -> str:
        box = [str(Box(*self.bbox))] if self.bbox else []
        return f"{' and '.join(self.find)} in {' and '.join([*self.places, *box])}"

    @field_validator("find", "places", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        return [names] if isinstance(names, str | int) else names

    @field_validator("bbox", mode="before")
    @classmethod
    def _four_edges(cls, bbox: object) -> object:
        edges = bbox.replace(",", " ").split() if isinstance(bbox, str) else bbox
        if isinstance(edges, list | tuple) and len(edges) != 4:
            raise ValueError("needs four numbers: west, south, east, north")
        return edges

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.bbox:
            box = Box(*self.bbox)
            if not (-180 <= box.west < box.east <= 180 and -90 <= box.south < box.north <= 90):
                raise ValueError("bbox must be west, south, east, north in degrees, in that order")
            if box.diagonal_km > MAX_BOX_KM:
                raise ValueError(f"bbox is more than {MAX_BOX_KM} km across")
        elif not self.places:
            raise ValueError("a search needs a place (in) or a bounding box (bbox)")
        return self
