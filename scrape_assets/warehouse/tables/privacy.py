"""Tables about people's wishes and the user's actions."""

from scrape_assets.core.status import ContactKind
from scrape_assets.warehouse.schema import Column, Kind, Table

SUPPRESSIONS = Table(
    "suppressions",
    "contact kept out of the exports of every campaign",
    (
        Column("kind", Kind.TEXT, "What it is.", required=True, choices=tuple(ContactKind)),
        Column("value", Kind.TEXT, "The contact; null once it is forgotten."),
        Column("marker", Kind.TEXT, "Its hash.", required=True),
        Column("markers", Kind.TEXTS, "The hashes of all its spellings.", required=True),
        Column("suppressed_at", Kind.TIME, "When it was first listed.", required=True),
        Column("forgotten_at", Kind.TIME, "When its erasure was last asked for."),
        Column("erased_at", Kind.TIME, "When that erasure was complete."),
    ),
    key=("marker",),
    appends=True,
)

SUPPRESSED_LISTINGS = Table(
    "suppressed_listings",
    "listing that stays out of every export, although the contact that kept it out is erased",
    (Column("listing_id", Kind.TEXT, "The listing, in any campaign.", required=True),),
    key=("listing_id",),
    appends=True,
)

AUDIT_LOG = Table(
    "audit_log",
    "export, erasure or campaign change",
    (
        Column("action", Kind.TEXT, "What was done.", required=True),
        Column("details", Kind.JSON, "Counts and names; never a contact."),
        Column("happened_at", Kind.TIME, "When.", required=True),
    ),
    appends=True,
)

TABLES = (SUPPRESSIONS, SUPPRESSED_LISTINGS, AUDIT_LOG)
