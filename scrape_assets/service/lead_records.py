"""A lead and its evidence as users are shown them, and how they ask for leads."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from scrape_assets.core.campaign.exports import LeadFilter, Tier
from scrape_assets.core.choices import Change
from scrape_assets.core.models import Record
from scrape_assets.core.status import EmailStatus, SiteMatch, SiteStatus
from scrape_assets.service.outdated import Outdated


class Paging(Record):
    limit: Annotated[int, Field(ge=1, le=500)] = 50
    offset: Annotated[int, Field(ge=0, le=100_000_000)] = 0


class LeadQuery(LeadFilter, Paging):
    model_config = ConfigDict(extra="ignore")

    sort: Literal["score", "name", "city", "category", "rating", "first_seen"] = "score"
    order: Literal["asc", "desc"] | None = None
    """By default, texts ascend and numbers and times descend."""


class Lead(Record):
    """A row of deduplicated_leads."""

    lead_id: str
    listing_ids: list[str]
    organisation_id: str
    name: str | None
    category: str | None
    address: str | None
    city: str | None
    state: str | None
    postcode: str | None
    country: str | None
    website: str | None
    site_status: SiteStatus
    site_match: SiteMatch | None
    site_match_reason: str | None
    email: str | None
    email_status: EmailStatus | None
    email_source_url: str | None
    no_email_reason: str | None
    no_solicitation: bool | None
    phone: str | None
    phone_source_url: str | None
    contact_name: str | None
    contact_title: str | None
    contact_email: str | None
    contact_source_url: str | None
    description: str | None
    language: str | None
    legal_name: str | None
    vat_id: str | None
    platform: str | None
    technologies: list[str] | None
    booking_url: str | None
    mail_provider: str | None
    is_chain: bool | None
    lookup_source: str | None
    rating: float | None
    review_count: int | None
    closed: bool | None
    closed_reason: str | None
    score: int
    tier: Tier
    duplicate_of: str | None
    first_seen: datetime
    last_seen: datetime
    listed: bool | None
    """False when no source gives it any more."""
    from_old_search: bool | None
    corrected: list[str] | None
    """The fields whose value is the user's own."""
    changes: list[Change]
    """What the last run changed about it."""
    suppressed: bool
    """If so, its email, phone and people are withheld, and it is in no export."""


class LeadPage(Record):
    items: list[Lead]
    total: int
    outdated: Outdated | None
    """Null unless the leads are older than their inputs."""


class Facets(Record):
    """The commonest values to filter a campaign's leads by, up to 500 of each."""

    cities: list[str]
    states: list[str]
    categories: list[str]
    platforms: list[str]
    technologies: list[str]
    languages: list[str]
    mail_providers: list[str]


class EmailEvidence(Record):
    email: str
    email_status: EmailStatus
    status_reason: str
    chosen: bool
    """Whether it is the lead's email."""
    reason: str
    """Why it was chosen or passed over."""
    source_url: str | None
    """Null if only the listing has it."""
    snippet: str | None
    method: str | None
    confidence: float | None
    fetched_at: datetime | None


class PhoneEvidence(Record):
    phone: str
    kind: str
    source_url: str
    method: str
    confidence: float


class PersonEvidence(Record):
    name: str
    title: str | None
    is_leader: bool
    email: str | None
    phone: str | None
    source_url: str | None
    """Null if only a file names them."""
    snippet: str | None


class PageEvidence(Record):
    url: str | None
    role: str
    status: SiteStatus
    reason: str | None
    http_status: int | None
    fetched_at: datetime | None


class ListingEvidence(Record):
    listing_id: str
    listed: bool | None
    source: str
    name: str | None
    address: str | None
    city: str | None
    website: str | None
    email: str | None
    phone: str | None


class Merge(Record):
    listing_id: str
    other_listing_id: str
    reason: str


class Evidence(Record):
    lead: Lead
    score_parts: dict[str, float]
    """The points that each field gave."""
    field_sources: dict[str, str]
    """For a merged lead, the listing behind each field."""
    social_links: list[str]
    contact_form_url: str | None
    emails: list[EmailEvidence]
    """Every address considered, the chosen one first."""
    phones: list[PhoneEvidence]
    """The numbers that its own site publishes; on a host, only the one that it took."""
    people: list[PersonEvidence]
    """Its likeliest decision-maker first."""
    pages: list[PageEvidence]
    listings: list[ListingEvidence]
    merges: list[Merge]


class Review(Record):
    """Two leads that may be one business."""

    lead: Lead
    other_lead: Lead
    reason: str


class ReviewPage(Record):
    items: list[Review]
    total: int


class PastDecision(Record):
    decision_id: str
    decision: Literal["merge", "split"]
    names: list[str]
    """Of the listings that it is about."""
    lead_ids: list[str]
    """The leads that those are in now."""
    decided_at: datetime
