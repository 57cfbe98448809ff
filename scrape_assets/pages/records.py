"""What extraction finds on a page."""

from dataclasses import dataclass
from enum import IntEnum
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


class Standing(IntEnum):
    """What a title shows of a person. The higher, the likelier it is that they decide."""

    NONE = 0
    STAFF = 1
    PRACTITIONER = 2
    SENIOR = 3
    REPRESENTATIVE = 4
    FOUNDER = 5
    HEAD = 6

    @property
    def leads(self) -> bool:
        return self >= Standing.SENIOR


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A person's name on a page, with all that the page says beside it."""

    name: str
    first_name: str | None
    last_name: str | None
    title: str | None = None
    standing: Standing = Standing.NONE
    firm: str | None = None
    """Where the title is held, if it says so."""
    form: Literal["prose", "line", "address", "introduction"] = "prose"
    """It is in a sentence, is a line, opens an address, or follows "my name is"."""
    is_known: bool = True
    """Whether it has a known given name or an honorific."""
    is_past: bool = False
    phone: str | None = None
    snippet: str = ""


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
