"""The codes that the tables store."""

from enum import StrEnum


class SiteStatus(StrEnum):
    """What came of asking for a page. A site's status is that of its home page."""

    OK = "ok"
    NO_WEBSITE = "no_website"
    SOCIAL = "social"
    DEAD = "dead"
    PARKED = "parked"
    ROBOTS_DENIED = "robots_denied"
    BLOCKED = "blocked"
    TIMEOUT = "timeout"
    HTTP_ERROR = "http_error"
    TOO_LARGE = "too_large"
    UNSAFE_ADDRESS = "unsafe_address"
    NOT_CRAWLED = "not_crawled"


class EmailStatus(StrEnum):
    """How far an address is known to take mail, best first."""

    MAILBOX_VERIFIED = "mailbox_verified"
    DOMAIN_ACCEPTS_MAIL = "domain_accepts_mail"
    UNKNOWN = "unknown"
    NO_MAIL = "no_mail"
    DISPOSABLE = "disposable"
    INVALID = "invalid"


USABLE_EMAIL_STATUSES = (
    EmailStatus.MAILBOX_VERIFIED,
    EmailStatus.DOMAIN_ACCEPTS_MAIL,
    EmailStatus.UNKNOWN,
)


class ContactKind(StrEnum):
    EMAIL = "email"
    DOMAIN = "domain"
    PHONE = "phone"
