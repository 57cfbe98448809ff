"""The choices and bounds that options offer. `--help` shows them, so it imports no library."""

from enum import StrEnum

LOOPBACK = "127.0.0.1"
MAX_ALERT_ID = 2**53
MAX_LOG_LINES = 5000


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class Preset(StrEnum):
    HUBSPOT = "hubspot"
    SALESFORCE = "salesforce"
    PIPEDRIVE = "pipedrive"
    GOOGLE_CONTACTS = "google-contacts"
    INSTANTLY = "instantly"


class HeldBack(StrEnum):
    """Leads that stay out unless they are asked for."""

    CLOSED = "closed"
    NO_SOLICITATION = "no_solicitation"
    DUPLICATES = "duplicates"
    OLD_SEARCH = "old_search"


class Change(StrEnum):
    """What a run found to be different about a lead."""

    NEW = "new"
    """The lead is new. A merge or a split does not make it so."""
    EMAIL_FOUND = "email_found"
    """It has gained an email."""
    EMAIL_CHANGED = "email_changed"
    """It has a different email."""
    EMAIL_LOST = "email_lost"
    """It no longer has an email."""
    CLOSED = "closed"
    """It has closed for good."""
    SITE_LOST = "site_lost"
    """Its site is now dead, parked, somebody else's or no longer listed."""
    UNLISTED = "unlisted"
    """No source gives it any more."""


CORRECTABLE = (
    *("name", "email", "phone", "website", "address", "city", "state", "postcode", "country"),
    *("category", "closed"),
)
