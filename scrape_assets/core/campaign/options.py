"""The sections of a campaign file that tune its stages, its alerts and its schedule."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, Field, field_validator, model_validator

from scrape_assets.core.models import Section
from scrape_assets.core.normalise.websites import normalise_url
from scrape_assets.core.urls import ascii_host


def _host(text: str) -> str:
    url = urlsplit(normalise_url(text) or "")
    if not url.hostname or url.path != "/":
        raise ValueError(f"{text!r} is not a host name such as directory.example")
    return url.hostname.removeprefix("www.")


SocialHost = Annotated[str, AfterValidator(_host)]


DEFAULT_MAX_PAGES = 10


class CrawlOptions(Section):
    max_pages: int = Field(default=DEFAULT_MAX_PAGES, ge=1, le=50)
    """The most pages asked for on one site, its home page included."""
    max_listed_pages: int = Field(default=100, ge=0, le=10_000)
    """Further pages asked for on one site because listings link to them."""
    fresh_days: float = Field(default=30, ge=0, allow_inf_nan=False)
    """How long a stored page is used without asking for it again."""
    render: bool = True
    """Whether empty shells are rendered, where Playwright and Chromium are installed."""
    decode_emails: bool = True


_DOMAIN = re.compile(r"([a-z0-9_-]+\.)+[a-z0-9-]+")


def _as_domain(text: str) -> str:
    domain = ascii_host(text.strip().lstrip("*@.").rstrip("."))
    if not _DOMAIN.fullmatch(domain):
        raise ValueError(f"{text!r} is not a domain such as example.com")
    return domain


Domains = tuple[Annotated[str, AfterValidator(_as_domain)], ...]


class ValidationOptions(Section):
    mailbox_check: bool = False
    fresh_days: float = Field(default=30, ge=0, le=36_500)
    disposable_domains: Domains = ()
    trusted_domains: Domains = ()
    """Never called disposable or blocklisted, whatever the lists say."""


Weight = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]
Threshold = Annotated[int, Field(ge=1, le=100)]


class Weights(Section):
    """Each part's share of the score. They need not add up to 100."""

    email: Weight = 45
    phone: Weight = 20
    website: Weight = 15
    address: Weight = 10
    reviews: Weight = 5
    social: Weight = 5

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one weight must be above 0")
        return self


class Tiers(Section):
    """The lowest score of each tier. Anything lower is D."""

    a: Threshold = Field(default=75, alias="A")
    b: Threshold = Field(default=50, alias="B")
    c: Threshold = Field(default=25, alias="C")

    @model_validator(mode="after")
    def _descending(self) -> Self:
        if not self.a > self.b > self.c:
            raise ValueError("A must be above B, and B above C")
        return self


class ScoringOptions(Section):
    weights: Weights = Weights()
    tiers: Tiers = Tiers()


class DeduplicationOptions(Section):
    across_campaigns: bool = False
    """Whether to mark the leads that another campaign found first."""
    crm_file: Path | None = None
    """A listings file of the businesses that the user already has."""


class QualityOptions(Section):
    min_score: float = Field(default=0.3, ge=0, le=1)
    min_valid: float = Field(default=0.95, ge=0, le=1)
    """The share of a partition's rows that must escape quarantine."""


_Share = Annotated[float, Field(ge=0, le=1)]


class AlertKind(StrEnum):
    RUN_FAILED = "run_failed"
    CHECK_FAILED = "check_failed"
    BLOCK_RATE = "block_rate"
    SUCCESS_RATE = "success_rate"
    YIELD_COLLAPSE = "yield_collapse"
    BROKEN_SCHEDULE = "broken_schedule"


class AlertOptions(Section):
    max_block_rate: _Share = 0.05
    min_success_rate: _Share = 0.7
    max_yield_drop: _Share = 0.5
    """The part of its usual yield that a run may lose."""
    ignore: tuple[AlertKind, ...] = ()
    send_summary: bool = False
    """Whether each run that succeeds sends what it changed to the alert URLs."""


class Schedule(Section):
    cron: str
    timezone: str = "UTC"

    @field_validator("cron")
    @classmethod
    def _is_cron(cls, cron: str) -> str:
        if len(cron.split()) != 5:
            raise ValueError("needs five fields, such as '0 6 * * 1' for Mondays at 06:00")
        try:
            next(CronSim(cron, datetime(2000, 1, 1, tzinfo=UTC)))
        except CronSimError as error:
            raise ValueError(f"is not a cron expression ({error})") from None
        except StopIteration:
            raise ValueError("names a time that never comes") from None
        return cron

    @field_validator("timezone")
    @classmethod
    def _is_zone(cls, timezone: str) -> str:
        try:
            ZoneInfo(timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("is not a time zone name such as 'Europe/Berlin'") from None
        return timezone

    def next_after(self, moment: datetime) -> datetime:
        """The first tick later than `moment`, in UTC."""
        local = moment.astimezone(ZoneInfo(self.timezone))
        return next(CronSim(self.cron, local)).astimezone(UTC)
