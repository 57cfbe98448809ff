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
    """The most pages asked for on one site, its home page included. At most 50."""
    max_listed_pages: int = Field(default=100, ge=0, le=10_000)
    """The most further pages asked for because listings link to them, as a chain's branches do."""
    fresh_days: float = Field(default=30, ge=0, allow_inf_nan=False)
    """How long a stored page is used without asking for it again."""
    render: bool = True
    """Whether pages that need JavaScript are rendered, if a browser is installed."""
    decode_emails: bool = True
    """Whether addresses that a page disguises are decoded."""


_DOMAIN = re.compile(r"([a-z0-9_-]+\.)+[a-z0-9-]+")


def _as_domain(text: str) -> str:
    domain = ascii_host(text.strip().lstrip("*@.").rstrip("."))
    if not _DOMAIN.fullmatch(domain):
        raise ValueError(f"{text!r} is not a domain such as example.com")
    return domain


Domains = tuple[Annotated[str, AfterValidator(_as_domain)], ...]


class ValidationOptions(Section):
    mailbox_check: bool = False
    """Whether mail servers are asked if each chosen mailbox exists."""
    fresh_days: float = Field(default=30, ge=0, le=36_500)
    """How long a good verdict is reused. Others are checked again sooner."""
    disposable_domains: Domains = ()
    """More domains to treat as disposable, with their subdomains and as MX hosts."""
    trusted_domains: Domains = ()
    """Domains that are never called disposable or blocklisted."""


Weight = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]
Threshold = Annotated[int, Field(ge=1, le=100)]


class Weights(Section):
    """Each part's share of the score. They need not add up to 100."""

    email: Weight = 45
    """An email, by its verdict and confidence. A contact form earns a little."""
    phone: Weight = 20
    """A phone number."""
    website: Weight = 15
    """A site of its own, with full points if it could be read."""
    address: Weight = 10
    """A street, and a town or postcode."""
    reviews: Weight = 5
    """The rating and the number of reviews."""
    social: Weight = 5
    """A social profile."""

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one weight must be above 0")
        return self


class Tiers(Section):
    """The lowest score of each tier. Anything lower is D."""

    a: Threshold = Field(default=75, alias="A")
    """The lowest score in tier A."""
    b: Threshold = Field(default=50, alias="B")
    """The lowest score in tier B."""
    c: Threshold = Field(default=25, alias="C")
    """The lowest score in tier C. Anything lower is D."""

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
    """A listings file of the businesses that you already have. Every run reads it, and fails if it
    is missing."""


class QualityOptions(Section):
    min_score: float = Field(default=0.3, ge=0, le=1)
    """The check warns when a table's score is lower."""
    min_valid: float = Field(default=0.95, ge=0, le=1)
    """The check warns when a smaller share of the rows is valid."""


_Share = Annotated[float, Field(ge=0, le=1)]


class AlertKind(StrEnum):
    RUN_FAILED = "run_failed"
    """The run failed."""
    CHECK_FAILED = "check_failed"
    """A table's quality check or a dbt test failed."""
    BLOCK_RATE = "block_rate"
    """Too many sites blocked the crawler."""
    SUCCESS_RATE = "success_rate"
    """Too few sites could be read."""
    YIELD_COLLAPSE = "yield_collapse"
    """Far fewer leads have an email than in the five runs before."""
    BROKEN_SCHEDULE = "broken_schedule"
    """A scheduled campaign's file cannot be read."""


class AlertOptions(Section):
    max_block_rate: _Share = 0.05
    """The share of tried sites that may block the crawler."""
    min_success_rate: _Share = 0.7
    """The share of tried sites that must be read."""
    max_yield_drop: _Share = 0.5
    """The part of its usual share of emails that a run may lose."""
    ignore: tuple[AlertKind, ...] = ()
    """Kinds of alert that are never raised."""
    send_summary: bool = False
    """Whether each successful run sends its counts of changes to the alert URLs."""


class Schedule(Section):
    cron: str
    """A cron expression with five fields."""
    timezone: str = "UTC"
    """The time zone in which it is read."""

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
