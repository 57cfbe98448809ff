"""What goes into an export: the files that each run writes, and one that the user asks for."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from scrape_assets.core.choices import Change, HeldBack, Preset
from scrape_assets.core.models import Section
from scrape_assets.core.status import EmailStatus, SiteStatus


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"


Tier = Literal["A", "B", "C", "D"]
_Text = Annotated[str, Field(max_length=200, coerce_numbers_to_str=True)]


class LeadFilter(Section):
    """Which leads a list shows and an export holds. Filters that are set must all hold."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    q: _Text = ""
    """Words to find in its names, contacts, address or category, whatever their accents."""
    city: _Text | None = None
    state: _Text | None = None
    categories: tuple[str, ...] = ()
    min_score: int | None = Field(default=None, ge=0, le=100)
    tier: Tier | None = None
    has_email: bool | None = None
    has_phone: bool | None = None
    has_website: bool | None = None
    has_contact: bool | None = None
    """Whether it has a `contact_name`."""
    has_booking: bool | None = None
    is_chain: bool | None = None
    """False keeps the independents. A lead that only may be a branch is neither."""
    platform: _Text | None = None
    technology: _Text | None = None
    language: _Text | None = None
    mail_provider: _Text | None = None
    email_kind: Literal["role", "named"] | None = None
    """With `named`, a lead that has a named address beside a general one has that as its email."""
    email_status: EmailStatus | None = None
    site_status: SiteStatus | None = None
    no_email_reason: _Text | None = None
    change: Change | None = None
    """What the last run changed."""
    listed: bool | None = None
    """Whether a source still gives it."""

    @field_validator(
        "fields", "categories", "include", "formats", mode="before", check_fields=False
    )
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


class Selection(LeadFilter):
    """Which leads and columns."""

    fields: tuple[str, ...] = ()
    preset: Preset | None = None
    include: tuple[HeldBack, ...] = ()
    per_location: bool = False
    """Keep a row for each location even when several share an email."""
    per_person: bool = False
    """A row for each of a lead's people, with their own address."""
    limit: int | None = Field(default=None, ge=1, le=10**9)
    """Only this many of the best leads."""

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


class ExportOptions(Selection):
    formats: tuple[Format, ...] = (Format.CSV, Format.XLSX, Format.JSON)


class ExportRequest(Selection):
    new_only: bool = False
    """Only leads that the user has not exported from this campaign."""
    any_campaign: bool = False
    """Only leads that the user has not exported from any campaign."""
    own_sheet: bool = False
    """The campaign's own file, with its blanks filled and our columns at the right."""

    @model_validator(mode="after")
    def _own_sheet_is_whole(self) -> Self:
        others = self.model_dump(exclude_defaults=True, exclude={"own_sheet", "include", "format"})
        if self.own_sheet and others:
            raise ValueError(f"own_sheet gives every row back, so {', '.join(others)} cannot apply")
        return self
