"""The extraction stage's tables."""

from scrape_assets.core.status import SiteMatch
from scrape_assets.warehouse.schema import E164_PATTERN, EMAIL_PATTERN, Column, Kind, Table

_SITE = Column("site", Kind.TEXT, "The site's key, as in raw_listings.", required=True)
_EVIDENCE = (
    Column("method", Kind.TEXT, "How the page publishes it.", required=True),
    Column("source_url", Kind.TEXT, "The page with the best evidence.", required=True),
    Column("page_urls", Kind.TEXTS, "Every page it is on, as contact_pages.url."),
    Column("confidence", Kind.NUMBER, "0 to 1, from its context.", required=True, bounds=(0, 1)),
    Column("fetched_at", Kind.TIME, "When source_url was read.", required=True),
)

EXTRACTED_EMAILS = Table(
    "extracted_emails",
    "site and address",
    (
        _SITE,
        Column("email", Kind.TEXT, "Lower case.", required=True, pattern=EMAIL_PATTERN),
        *_EVIDENCE,
        Column("snippet", Kind.TEXT, "The text around it."),
        Column("third_party", Kind.TEXT, "Whose the context says it is, if not the site's."),
        Column("no_solicitation", Kind.FLAG, "Whether a notice refuses unasked offers."),
    ),
    key=("site", "email"),
)

EXTRACTED_PHONES = Table(
    "extracted_phones",
    "site and number",
    (
        _SITE,
        Column("phone", Kind.TEXT, "E.164.", required=True, pattern=E164_PATTERN),
        Column("extension", Kind.TEXT, "Extension digits."),
        Column("kind", Kind.TEXT, "Its use.", required=True, choices=("phone", "mobile", "fax")),
        *_EVIDENCE,
    ),
    key=("site", "phone"),
)

FACT_COLUMNS = (
    Column("description", Kind.TEXT, "How its home page describes it."),
    Column("language", Kind.TEXT, "The language that its home page declares, such as de."),
    Column("legal_name", Kind.TEXT, "Its name with its legal form, as its site gives it."),
    Column("vat_id", Kind.TEXT, "With its country's prefix. Its check digits hold."),
    Column("platform", Kind.TEXT, "What its site is built with, such as wordpress."),
    Column("technologies", Kind.TEXTS, "The tools that its pages load, such as meta-pixel."),
    Column("booking_url", Kind.TEXT, "Where it takes bookings or orders online."),
)
FACTS = tuple(column.name for column in FACT_COLUMNS)

SITE_DETAILS = Table(
    "site_details",
    "site read",
    (
        _SITE,
        Column("title", Kind.TEXT, "The home page's title."),
        Column("social_links", Kind.TEXTS, "The social profiles it links to."),
        Column("contact_form_url", Kind.TEXT, "A page with a contact form."),
        Column("name", Kind.TEXT, "Business name in its schema.org markup."),
        Column("address", Kind.TEXT, "Street address in that markup."),
        Column("city", Kind.TEXT, "Town in that markup."),
        Column("postcode", Kind.TEXT, "Postal code in that markup."),
        Column("country", Kind.TEXT, "Country in that markup, as written."),
        Column("rating", Kind.NUMBER, "Rating in that markup."),
        Column("review_count", Kind.INTEGER, "Review count in that markup."),
        *FACT_COLUMNS,
    ),
    key=("site",),
)

MATCH_COLUMNS = (
    Column(
        "site_match", Kind.TEXT, "Whether the site is the business's.", choices=tuple(SiteMatch)
    ),
    Column("site_match_reason", Kind.TEXT, "The evidence for that, in words."),
    Column("closed_reason", Kind.TEXT, "The evidence that it has closed for good."),
)

SITE_MATCHES = Table(
    "site_matches",
    "listing that was compared with its site",
    (
        _SITE,
        Column("listing_id", Kind.TEXT, "The listing.", required=True),
        *MATCH_COLUMNS,
        Column("own_pages", Kind.TEXTS, "If hosted, the pages about it, as contact_pages.url."),
    ),
    key=("site", "listing_id"),
)

TABLES = (EXTRACTED_EMAILS, EXTRACTED_PHONES, SITE_DETAILS, SITE_MATCHES)
