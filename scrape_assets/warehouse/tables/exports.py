"""The export stage's tables."""

from scrape_assets.warehouse.schema import Column, Kind, Table

_EXPORT = Column("export_id", Kind.TEXT, "Names the export.", required=True)

LEAD_EXPORTS = Table(
    "lead_exports",
    "file written",
    (
        _EXPORT,
        Column("path", Kind.TEXT, "The file's absolute path.", required=True),
        Column("format", Kind.TEXT, "The file's format.", required=True),
        Column("preset", Kind.TEXT, "The CRM whose columns it has."),
        Column("row_count", Kind.INTEGER, "Rows written.", required=True, bounds=(0, 1e12)),
        Column("left_out", Kind.JSON, "How many leads stayed out, by reason."),
        Column("run_id", Kind.TEXT, "The run that wrote it; null if the user asked for it."),
        Column("exported_at", Kind.TIME, "When it was written.", required=True),
    ),
    key=("export_id",),
    appends=True,
)

EXPORTED_LEADS = Table(
    "exported_leads",
    "lead in an export that the user asked for",
    (
        _EXPORT,
        Column("lead_id", Kind.TEXT, "The lead's id at the time.", required=True),
        Column("listing_ids", Kind.TEXTS, "Its listings, which outlast merges.", required=True),
        Column("email_marker", Kind.TEXT, "The hash of its email."),
        Column("place_marker", Kind.TEXT, "The hash of its name and where it is."),
    ),
    key=("export_id", "lead_id"),
    appends=True,
)

EXPORTED_CONTACTS = Table(
    "exported_contacts",
    "contact in an export that the user asked for",
    (
        _EXPORT,
        Column("marker", Kind.TEXT, "The hash of an email, domain or phone.", required=True),
    ),
    key=("export_id", "marker"),
    appends=True,
)

TABLES = (LEAD_EXPORTS, EXPORTED_LEADS, EXPORTED_CONTACTS)
