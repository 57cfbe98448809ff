"""What extraction finds on a page."""

from dataclasses import dataclass
from typing import Literal

from scrape_assets.core.status import ThirdParty

PhoneKind = Literal["phone", "mobile", "fax"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Email:
    """An address that the page publishes, whoever it belongs to."""

    address: str
    method: str
    confidence: float
    snippet: str = ""
    third_party: ThirdParty | None = None
    """Who owns it according to the text around it, if not the site's business."""
    no_solicitation: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Phone:
    number: str
    kind: PhoneKind
    confidence: float
    method: str = "text"
    extension: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Business:
    """The schema.org details that a page gives of its own business."""

    name: str | None = None
    address: str | None = None
    city: str | None = None
    postcode: str | None = None
    country: str | None = None
    rating: float | None = None
    review_count: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Contacts:
    emails: list[Email]
    phones: list[Phone]
    links: list[str]
    """Absolute URLs of this site's likely contact pages, best first."""
    social_links: list[str]
    has_contact_form: bool = False
    no_solicitation: bool = False
    title: str | None = None
    business: Business | None = None
