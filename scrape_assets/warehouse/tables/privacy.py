"""Tables about people's wishes and the user's actions."""

from scrape_assets.core.status import ContactKind
from scrape_assets.warehouse.schema import Column, Kind, Table

SUPPRESSIONS = Table(
    "suppressions",
    "contact kept out of the exports of one campaign, or of all if `campaign` is null",
    (
        Column("kind", Kind.TEXT, "What it is.", required=True, choices=tuple(ContactKind)),
        Column("value", Kind.TEXT, "The contact; null once it is forgotten."),
        Column("marker", Kind.TEXT, "Its hash.", required=True),
        Column("markers", Kind.TEXTS, "The hashes of all its spellings.", required=True),
        Column("suppressed_at", Kind.TIME, "When it was first listed.", required=True),
        Column("forgotten_at", Kind.TIME, "When its erasure was last asked for."),
        Column("erased_at", Kind.TIME, "When that erasure was complete."),
        Column("bounced", Kind.FLAG, "A dead mailbox, which keeps no lead out.", required=True),
    ),
    key=("marker", "bounced"),
    appends=True,
)

SUPPRESSED_LISTINGS = Table(
    "suppressed_listings",
    "listing that stays out of every export, although the contact that kept it out is erased",
    (Column("listing_id", Kind.TEXT, "The listing, in any campaign.", required=True),),
    key=("listing_id",),
    appends=True,
)

BUSINESS = "business"
LISTING_MARKERS = Table(
    "listing_markers",
    "contact or name that a listing has ever had, so that an opt-out outlasts it",
    (
        Column("listing_id", Kind.TEXT, "The listing.", required=True),
        Column(
            "kind",
            Kind.TEXT,
            "A business is its name with its phone, its email, or its town and house or site.",
            required=True,
            choices=(ContactKind.EMAIL, ContactKind.DOMAIN, ContactKind.PHONE, BUSINESS),
        ),
        Column("marker", Kind.TEXT, "Its hash.", required=True),
    ),
    key=("listing_id", "marker"),
    appends=True,
)


def leads_of_businesses(listings: str) -> str:
    """SQL for the leads that are the same business as some listings, in any campaign.

    `listings` selects `campaign`, `listing_id`, and as `scope` the one campaign to look in, if any.
    """
    return f"""
    WITH given AS ({listings}), named AS (
        SELECT scope, campaign, member.listing_id FROM given
        JOIN lead_listings USING (campaign, listing_id)
        JOIN lead_listings AS member USING (campaign, lead_id)
        UNION SELECT scope, campaign, listing_id FROM given
    ), alike AS (
        SELECT scope, other.campaign, other.listing_id
        FROM named
        JOIN listing_markers AS own USING (campaign, listing_id)
        JOIN listing_markers AS other ON other.marker = own.marker
        WHERE own.kind = '{BUSINESS}'
    )
    SELECT DISTINCT campaign, lead_id
    FROM (SELECT scope, campaign, listing_id FROM named UNION ALL SELECT * FROM alike)
    JOIN lead_listings USING (campaign, listing_id)
    WHERE scope IS NULL OR scope = campaign
    """  # noqa: S608


OPTED_OUT_LISTINGS = """
    SELECT scope, campaign, listing_id FROM listing_markers JOIN (
        SELECT campaign AS scope, unnest(markers) AS marker FROM suppressions
        WHERE (forgotten_at IS NULL OR erased_at IS NULL) AND NOT bounced
    ) USING (marker)
    UNION ALL
    SELECT kept_out.campaign, known.campaign, listing_id
    FROM suppressed_listings AS kept_out JOIN lead_listings AS known USING (listing_id)
"""
OPTED_OUT_LEADS = Table(
    "opted_out_leads",
    "lead whose business has opted out, by any contact that it has or had",
    (Column("lead_id", Kind.TEXT, "The lead."),),
    view=leads_of_businesses(OPTED_OUT_LISTINGS),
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

TABLES = (SUPPRESSIONS, SUPPRESSED_LISTINGS, LISTING_MARKERS, AUDIT_LOG)
VIEWS = (OPTED_OUT_LEADS,)
