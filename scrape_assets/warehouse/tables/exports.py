"""The export stage's tables."""

from scrape_assets.warehouse.schema import Column, Kind, Table
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS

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
        Column("options", Kind.JSON, "The options that the user gave."),
        Column("repeats", Kind.TEXT, "The export whose leads it holds again."),
        Column("delivered_at", Kind.TIME, "When the user got the file; null while it waits."),
        Column("undone_at", Kind.TIME, "When its leads became new again."),
    ),
    key=("export_id",),
    appends=True,
)

# What an export held is stored once and then named by number, so that a repeat costs little.
_NUMBER = Column("number", Kind.INTEGER, "Names it in export_contents.", required=True)
_FINGERPRINT = (
    Column("lead_id", Kind.TEXT, "The lead's id at the time.", required=True),
    Column("listing_ids", Kind.TEXTS, "Its listings, which outlast merges.", required=True),
    Column("email_marker", Kind.TEXT, "The hash of its email."),
    Column("place_marker", Kind.TEXT, "The hash of its name and where it is."),
)
_MARKER = Column("marker", Kind.TEXT, "The hash of an email, domain or phone.", required=True)

LEAD_FINGERPRINTS = Table(
    "lead_fingerprints",
    "state in which a lead has been exported",
    (_NUMBER, *_FINGERPRINT),
    key=("number",),
    appends=True,
)

CONTACT_FINGERPRINTS = Table(
    "contact_fingerprints",
    "contact that has been exported",
    (_NUMBER, _MARKER),
    key=("number",),
    appends=True,
)

EXPORT_CONTENTS = Table(
    "export_contents",
    "export that the user asked for",
    (
        _EXPORT,
        Column("leads", Kind.INTEGERS, "Numbers in lead_fingerprints.", required=True),
        Column("contacts", Kind.INTEGERS, "Numbers in contact_fingerprints.", required=True),
    ),
    key=("export_id",),
    appends=True,
)

EXPORTED_LEADS = Table(
    "exported_leads",
    "lead in an export that the user asked for and has not undone",
    (_EXPORT, *_FINGERPRINT),
    view="""
    SELECT campaign, export_id, lead_id, listing_ids, email_marker, place_marker
    FROM (
        SELECT campaign, export_id, unnest(leads) AS number FROM export_contents
        WHERE export_id IN (SELECT export_id FROM lead_exports WHERE undone_at IS NULL)
    ) JOIN lead_fingerprints USING (campaign, number)
    """,
)

EXPORTED_CONTACTS = Table(
    "exported_contacts",
    "contact in an export that the user asked for",
    (_EXPORT, _MARKER),
    view="""
    SELECT campaign, export_id, marker
    FROM (SELECT campaign, export_id, unnest(contacts) AS number FROM export_contents)
    JOIN contact_fingerprints USING (campaign, number)
    """,
)

EXPORTABLE_LEADS = Table(
    "exportable_leads",
    "lead that may be exported: not opted out, closed, refusing offers, a duplicate or from an"
    " old search",
    DEDUPLICATED_LEADS.columns,
    view="""
    SELECT * FROM deduplicated_leads
    ANTI JOIN opted_out_leads USING (campaign, lead_id)
    ANTI JOIN (SELECT campaign, email FROM deduplicated_leads WHERE no_solicitation)
        USING (campaign, email)
    WHERE closed IS NOT TRUE AND from_old_search IS NOT TRUE AND duplicate_of IS NULL
    """,
)

TABLES = (LEAD_EXPORTS, LEAD_FINGERPRINTS, CONTACT_FINGERPRINTS, EXPORT_CONTENTS)
VIEWS = (EXPORTABLE_LEADS, EXPORTED_LEADS, EXPORTED_CONTACTS)
