"""A campaign: where its listings come from and how each stage treats them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from anyascii import anyascii
from pydantic import Discriminator, Field, Tag, ValidationError, field_validator

from scrape_assets.core.campaign.exports import ExportOptions
from scrape_assets.core.campaign.options import (
    AlertOptions,
    CrawlOptions,
    DeduplicationOptions,
    QualityOptions,
    Schedule,
    ScoringOptions,
    SocialHost,
    ValidationOptions,
)
from scrape_assets.core.campaign.sources import FileSource, RecipeSource, SearchSource
from scrape_assets.core.errors import FieldError, InputError
from scrape_assets.core.field_problems import plain_problem
from scrape_assets.core.geography import parse_region
from scrape_assets.core.models import Section

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}")
_SLUG_RULE = "use up to 63 lower-case letters, digits, - and _, starting with a letter or digit"
_SOURCE_KEYS = ("file", "find", "recipe")


def _source_kind(source: object) -> str | None:
    keys = source if isinstance(source, Mapping) else getattr(source, "__dict__", {})
    return next((f"<{key}>" for key in _SOURCE_KEYS if key in keys), None)


Source = Annotated[
    Annotated[FileSource, Tag("<file>")]
    | Annotated[SearchSource, Tag("<find>")]
    | Annotated[RecipeSource, Tag("<recipe>")],
    Discriminator(
        _source_kind,
        custom_error_type="source_kind",
        custom_error_message=f"needs one of the keys {', '.join(_SOURCE_KEYS)}",
    ),
]


class Campaign(Section):
    name: str
    """Up to 63 lower-case letters, digits, `-` and `_`. By default it is the file's name."""
    region: str | None = None
    """The two-letter country of listings that name none. National phone numbers need it."""
    sources: tuple[Source, ...] = Field(min_length=1)
    """A list of files, searches and recipes."""
    social_hosts: tuple[SocialHost, ...] = ()
    """Hosts to treat as social networks or directories, beside the built-in ones."""
    people: bool = True
    """Whether people's names are taken from sites and files."""
    look_up: bool = False
    """Whether a row with a name and a town, but no website, is looked up in Overture."""
    schedule: Schedule | None = None
    crawl: CrawlOptions = CrawlOptions()
    validation: ValidationOptions = ValidationOptions()
    scoring: ScoringOptions = ScoringOptions()
    deduplication: DeduplicationOptions = DeduplicationOptions()
    exports: ExportOptions = ExportOptions()
    quality: QualityOptions = QualityOptions()
    alerts: AlertOptions = AlertOptions()
    copied_from: Path | None = None
    """Set by `run` to the path of your own file, so that running it again replaces this copy."""

    @field_validator("name")
    @classmethod
    def _is_slug(cls, name: str) -> str:
        if not SLUG.fullmatch(name):
            raise ValueError(f"{name!r} cannot be a campaign's name: {_SLUG_RULE}")
        return name

    @field_validator("region", mode="before")
    @classmethod
    def _is_region(cls, region: object) -> str | None:
        if region is None:
            return None
        # YAML reads Norway's unquoted code as false.
        try:
            return parse_region("NO" if region is False else str(region))
        except InputError as error:
            raise ValueError(str(error)) from None


@dataclass(frozen=True, slots=True)
class RunOptions:
    """Switches that hold for one run."""

    offline: bool = False
    refresh: bool = False
    replace: bool = False

    @classmethod
    def among(cls, config: Mapping[str, object]) -> "RunOptions":
        """Those in a configuration that has other keys too."""
        return cls(**{name: config.get(name) is True for name in cls.__slots__})


def parse_campaign(fields: object, *, origin: str = "campaign") -> Campaign:
    """Validate `fields`, naming each wrong one in the error."""
    try:
        return Campaign.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{origin}: {describe_problems(error)}") from None


def describe_problems(error: ValidationError) -> str:
    """One line that names each wrong field and what is wrong with it."""
    return str(FieldError(*field_problems(error.errors())))


def field_problems(errors: Iterable[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Each of pydantic's errors as a dotted path and a message."""
    problems = []
    for problem in errors:
        # A list whose items all failed is also reported as too short.
        if problem["type"] == "too_short" and problem["input"]:
            continue
        path = ".".join(str(part) for part in problem["loc"] if not str(part).startswith("<"))
        problems.append((path, plain_problem(problem)))
    return problems


def checked_slug(slug: str) -> str:
    if not SLUG.fullmatch(slug):
        raise InputError(f"{slug!r} is not a campaign slug: {_SLUG_RULE}")
    return slug


def slug_from(text: str) -> str:
    """The default slug for a file's stem or a search."""
    slug = re.sub(r"[^a-z0-9_]+", "-", anyascii(text).lower()).strip("-_")[:63].rstrip("-_")
    if not slug:
        raise InputError(f"cannot make a campaign name from {text!r}: give one with --name")
    return slug
