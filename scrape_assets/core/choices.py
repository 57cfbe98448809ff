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


class HeldBack(StrEnum):
    """Leads that stay out unless they are asked for."""

    CLOSED = "closed"
    NO_SOLICITATION = "no_solicitation"
    DUPLICATES = "duplicates"
