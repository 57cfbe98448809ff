"""What goes into an export: the files that each run writes, and one that the user asks for."""

from enum import StrEnum
from typing import Literal

from pydantic import Field, field_validator

from scrape_assets.core.choices import HeldBack, Preset
from scrape_assets.core.models import Section


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"


class Selection(Section):
    """Which leads and columns. Filters that are set must all hold."""

    fields: tuple[str, ...] = ()
    preset: Preset | None = None
    min_score: int | None = Field(default=None, ge=0, le=100)
    has_email: bool | None = None
    has_phone: bool | None = None
    has_website: bool | None = None
    email_kind: Literal["role", "named"] | None = None
    categories: tuple[str, ...] = ()
    include: tuple[HeldBack, ...] = ()
    per_location: bool = False
    """Keep a row for each location even when several share an email."""
    limit: int | None = Field(default=None, ge=1, le=10**9)
    """Only this many of the best rows."""

    @field_validator("preset", mode="before")
    @classmethod
    def _known_preset(cls, preset: object) -> object:
        if not isinstance(preset, str):
            return preset
        name = preset.strip().lower().replace("_", "-").replace(" ", "-")
        name = Preset.GOOGLE_CONTACTS if name == "google" else name
        if name not in tuple(Preset):
            raise ValueError(f"{preset!r} is not one of {', '.join(Preset)}")
        return name

    @field_validator(
        "fields", "categories", "include", "formats", mode="before", check_fields=False
    )
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


class ExportOptions(Selection):
    formats: tuple[Format, ...] = (Format.CSV, Format.XLSX, Format.JSON)


class ExportRequest(Selection):
    new_only: bool = False
    """Only leads that the user has not exported from this campaign."""
    any_campaign: bool = False
    """Only leads that the user has not exported from any campaign."""
