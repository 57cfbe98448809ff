"""The tables of people: as files give them, as sites name them, and as leads have them."""

from scrape_assets.warehouse.schema import E164_PATTERN, Column, Kind, Table

_LISTING = Column("listing_id", Kind.TEXT, "The listing.", required=True)
PERSON_COLUMNS = (
    Column("name", Kind.TEXT, "Without honorifics or degrees.", required=True),
    Column("first_name", Kind.TEXT, "Given name."),
    Column("last_name", Kind.TEXT, "Surname."),
    Column("title", Kind.TEXT, "Job title, as written."),
    Column("is_leader", Kind.FLAG, "Whether they run the business.", required=True),
    Column("email", Kind.TEXT, "Their own address; never a guess."),
    Column("phone", Kind.TEXT, "Their own number, in E.164.", pattern=E164_PATTERN),
    Column("rank", Kind.INTEGER, "From 1; the likeliest to decide is first.", required=True),
)
_EVIDENCE = (
    Column("source_url", Kind.TEXT, "The page that names them; null if only a file does."),
    Column("snippet", Kind.TEXT, "The text around the name."),
)
_EXTRA = Column("extra", Kind.JSON, "The other columns of their row in a file.")

LISTING_PEOPLE = Table(
    "listing_people",
    "listing and person that a file gives for it",
    (_LISTING, *PERSON_COLUMNS, _EXTRA),
    key=("listing_id", "rank"),
)

SITE_PEOPLE = Table(
    "site_people",
    "listing and person that its own site names",
    (
        Column("site", Kind.TEXT, "The site's key, as in raw_listings.", required=True),
        _LISTING,
        *PERSON_COLUMNS,
        *_EVIDENCE,
        Column("fetched_at", Kind.TIME, "When source_url was read.", required=True),
    ),
    key=("site", "listing_id", "rank"),
)

LEAD_PEOPLE = Table(
    "lead_people",
    "lead and person",
    (
        Column("lead_id", Kind.TEXT, "The lead.", required=True),
        *PERSON_COLUMNS,
        Column("email_status", Kind.TEXT, "The verdict on their address."),
        *_EVIDENCE,
        _EXTRA,
    ),
    key=("lead_id", "rank"),
)

CONTACT_PERSON_COLUMNS = (
    Column("contact_name", Kind.TEXT, "The decision-maker, without honorifics or degrees."),
    Column("contact_first_name", Kind.TEXT, "Their given name."),
    Column("contact_last_name", Kind.TEXT, "Their surname."),
    Column("contact_title", Kind.TEXT, "Their job title."),
    Column("contact_email", Kind.TEXT, "Their own address, if it is published and usable."),
    Column("contact_source_url", Kind.TEXT, "The page that names them; null if only a file does."),
)
CONTACT_PERSON = tuple(column.name for column in CONTACT_PERSON_COLUMNS)

TABLES = (LISTING_PEOPLE, SITE_PEOPLE, LEAD_PEOPLE)
