"""Where a campaign's listings come from: a file, a search or a recipe."""

import io
from pathlib import Path, PurePath
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from scrape_assets.core.geography import Box
from scrape_assets.core.models import Section
from scrape_assets.core.wording import Phrase

FIELDS = (
    "name",
    "address",
    "house_number",
    "address2",
    "city",
    "state",
    "postcode",
    "country",
    "phone",
    "website",
    "email",
    "category",
    "rating",
    "review_count",
    "latitude",
    "longitude",
    "coordinates",
    "closed",
    "status",
    "source_id",
    "query",
    "licence",
)
"""What a file's column can be read as."""


class FileSource(Section):
    # YAML reads a header or a sheet called 2024 as a number.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    file: Path
    """The file, or a folder of Overture Parquet files."""
    columns: dict[str, str] = {}
    """The header to read each field from, where the detected one is wrong. `""` means none, and a
    number is a column's position."""
    sheet: str | None = None
    """The worksheet to read, where a workbook has several lists."""
    encoding: str | None = None
    """The text encoding, where the detected one is wrong."""

    @property
    def label(self) -> str:
        """Names it in `raw_listings.input`."""
        return str(self.file)

    @property
    def description(self) -> str:
        return self.file.name

    @field_validator("file")
    @classmethod
    def _is_text(cls, file: Path) -> Path:
        try:
            str(file).encode()
        except UnicodeEncodeError:
            raise ValueError("its path is not text in this locale's encoding: rename it") from None
        return file

    @field_validator("columns")
    @classmethod
    def _are_fields(cls, columns: dict[str, str]) -> dict[str, str]:
        for name in columns:
            if name not in FIELDS:
                raise ValueError(f"{name!r} is not a field; choose from {', '.join(FIELDS)}")
        return columns

    @field_validator("encoding")
    @classmethod
    def _is_encoding(cls, encoding: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else encoding)
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding such as utf-8 or cp1250") from None
        return encoding


SearchService = Literal["overture", "osm", "google"]
MAX_RADIUS_KM = 1000
MAX_BOX_KM = 3000
MAX_PLACES = 1000
MIN_CONFIDENCE = 0.5

_Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    Field(coerce_numbers_to_str=True),
]
_Radius = Annotated[float, Field(gt=0, le=MAX_RADIUS_KM)]


class SearchSource(Section):
    find: tuple[_Name, ...] = Field(min_length=1, max_length=200)
    """Up to 200 trades or other words."""
    places: tuple[_Name, ...] = Field(default=(), alias="in", max_length=MAX_PLACES)
    """Up to 1,000 places."""
    bbox: tuple[float, float, float, float] | None = None
    """An area as west, south, east and north in degrees, up to 3,000 km across."""
    source: SearchService = "overture"
    """`overture`, `osm` or `google`."""
    radius_km: _Radius | None = None
    """The distance around each town or point, up to 1,000. By default it follows the town's
    size."""
    target: int | None = Field(default=None, ge=1)
    """Circles and boxes are widened until this many open businesses are found, counted before
    merging."""
    max_radius_km: _Radius = 100
    """Where that widening stops."""
    geocoder: Literal["gazetteer", "nominatim"] = "gazetteer"
    """`gazetteer`, which works offline, or `nominatim`."""
    min_confidence: float = Field(default=MIN_CONFIDENCE, ge=0, le=1)
    """Overture's places that are less likely than this to exist are left out."""
    accept_google_terms: bool = False
    """Switches the Google source on."""
    reviews: bool = False
    """Whether Google is asked for review texts, which costs more."""
    max_requests: int = Field(default=200, ge=1)
    """The most paid requests that one run may send to Google."""

    @property
    def title(self) -> str:
        box = [str(Box(*self.bbox))] if self.bbox else []
        return f"{' and '.join(self.find)} in {' and '.join([*self.places, *box])}"

    @property
    def description(self) -> str:
        """For people. `title` keeps keys such as `guest_house`, since stored listings name it."""
        return self.title.replace("_", " ")

    @property
    def label(self) -> str:
        return f"{self.title} ({self.source})"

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
                raise ValueError(
                    f"{Phrase.BOX} be west, south, east, north in degrees, in that order"
                )
            if box.diagonal_km > MAX_BOX_KM:
                raise ValueError(f"{Phrase.BOX} not be more than {MAX_BOX_KM} km across")
        elif not self.places:
            raise ValueError(f"a search needs {Phrase.PLACE_OR_BOX}")
        return self


def is_recipe_file(recipe: str) -> bool:
    """Whether `recipe` is a path, as opposed to the name of a shipped recipe."""
    return recipe.lower().endswith((".yaml", ".yml")) or PurePath(recipe).name != recipe


def _base_url(text: str) -> str:
    text = text.strip()
    url = text if "://" in text else f"https://{text}"
    parts = urlsplit(url)
    if parts.username is not None:
        raise ValueError("must not hold a user or a password: give those as the recipe's headers")
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if not is_web or not url.isprintable() or " " in url:
        raise ValueError(f"{text!r} is not a web address such as https://example.com")
    return parts._replace(fragment="").geturl().rstrip("/")


BaseUrl = Annotated[str, Field(max_length=2000), AfterValidator(_base_url)]


class RecipeSource(Section):
    recipe: str = Field(min_length=1, max_length=4096, pattern=r"^[^\x00]+$")
    """A shipped recipe's name, or the path of a recipe file."""
    base_url: BaseUrl | None = None
    """The site to harvest, in place of the recipe's own."""
    limit: int | None = Field(default=None, ge=1, le=10**9)
    """Stop at this many items. Those of earlier runs stay."""
    max_failures: int = Field(default=10, ge=2, le=10**6)
    """Abort when this many items in a row fail."""

    @property
    def name(self) -> str:
        return PurePath(self.recipe).stem

    @property
    def title(self) -> str:
        return f"{self.name} at {self.base_url}" if self.base_url else self.name

    @property
    def description(self) -> str:
        return self.title

    @property
    def label(self) -> str:
        return self.title
