"""Remembers, as hashes, each contact that a listing has had and what marks it as a business.

The view `opted_out_leads` joins these to the suppressions, so an opt-out holds whatever becomes of
the contact that it named.
"""

from functools import partial

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.status import NOT_ITS_SITE, ContactKind
from scrape_assets.pipeline.matching.text import fold, normalise_names
from scrape_assets.pipeline.validation.ownership import ITS_OWN_ADDRESS
from scrape_assets.pipeline.validation.phones import is_voice
from scrape_assets.suppression.blocklist import marker, markers_of
from scrape_assets.suppression.mentions import mentions
from scrape_assets.suppression.suppressions import keep_out_forgotten_sites
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.privacy import BUSINESS, LISTING_MARKERS
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS

_LISTINGS_AT_A_TIME = 100_000
_KINDS = {
    "email": (ContactKind.EMAIL, ContactKind.DOMAIN),
    "phone": (ContactKind.PHONE,),
    "website": (ContactKind.DOMAIN, ContactKind.PHONE),
}
_CONTACTS = """
    WITH leads AS (FROM validated_leads WHERE campaign = $1),
    listings AS (FROM raw_listings WHERE campaign = $1)
    SELECT listing_id, 'email' AS field, email AS value FROM email_candidates
        WHERE campaign = $1 AND reason IN $2::VARCHAR[]
    UNION SELECT listing_id, 'phone', unnest([phone] || coalesce(other_phones, [])) FROM listings
    UNION SELECT listing_id, 'website', unnest(other_websites) FROM listings
    UNION SELECT listing_id, unnest(['email', 'phone', 'website']), unnest([email, phone, website])
        FROM leads
    UNION SELECT listing_id, field, value FROM lead_corrections
        WHERE campaign = $1 AND field IN ('email', 'phone', 'website')
"""
# On a site that several listings share, a number may be another's.
_SITES_PHONES = """
    SELECT listing_id, 'phone' AS field, phone AS value, kind, confidence FROM extracted_phones
    JOIN (
        SELECT campaign, site, any_value(listing_id) AS listing_id FROM validated_leads
        WHERE campaign = $1 AND coalesce(site_match NOT IN $2::VARCHAR[], true)
        GROUP BY ALL HAVING count(*) = 1
    ) USING (campaign, site)
"""
# A contact that several addresses share is a chain's, and marks no one branch.
_BUSINESSES = """
    SELECT listing_id, name, address, coalesce(city, postcode) AS town,
        if(count(DISTINCT place) OVER (PARTITION BY phone) < 2, phone, NULL) AS phone,
        if(count(DISTINCT place) OVER (PARTITION BY email) < 2, email, NULL) AS email,
        if(count(DISTINCT place) OVER (PARTITION BY site, city) < 2, site, NULL) AS site
    FROM (
        SELECT *, if(listed, regexp_extract(address, '\\d+'), NULL) AS place FROM (
            FROM validated_leads WHERE campaign = $1
            UNION ALL BY NAME SELECT listing_ids[1] AS listing_id, * FROM deduplicated_leads
            WHERE campaign = $1 AND corrected IS NOT NULL
        )
    ) WHERE name IS NOT NULL
"""
_INSERT_NEW = """
    INSERT INTO listing_markers SELECT DISTINCT $1, listing_id, kind, marker FROM found
    ANTI JOIN (FROM listing_markers WHERE campaign = $1) USING (listing_id, marker)
"""
_LOST = f"""
    SELECT listing_id, marker FROM listing_markers
    SEMI JOIN listings USING (listing_id) ANTI JOIN found USING (listing_id, marker)
    WHERE campaign = ? AND kind <> '{BUSINESS}'
"""  # noqa: S608
# A contact that a listing has lost and another has was a mistake, unless it has opted out already.
_DROP_MISTAKES = """
    DELETE FROM listing_markers AS own USING lost
    WHERE campaign = $1 AND own.listing_id = lost.listing_id AND own.marker = lost.marker
        AND own.marker NOT IN (SELECT unnest(markers) FROM suppressions)
        AND own.marker IN (
            SELECT marker FROM listing_markers
            SEMI JOIN lost AS wanted USING (marker) ANTI JOIN lost USING (listing_id, marker)
            SEMI JOIN validated_leads USING (campaign, listing_id) WHERE campaign = $1
        )
"""


def remember_listings(warehouse: Warehouse, campaign: str) -> None:
    """Add the markers of the campaign's stored listings and corrections. It can be repeated."""
    with warehouse.transaction() as session:
        keep_out_forgotten_sites(session)
        listings = session.read(VALIDATED_LEADS, campaign, ["listing_id"])
        contacts = session.query(_CONTACTS, [campaign, ITS_OWN_ADDRESS]).drop_nulls()
        on_sites = session.query(_SITES_PHONES, [campaign, list(NOT_ITS_SITE)]).filter(is_voice())
        businesses = session.query(_BUSINESSES, [campaign])
    contacts = pl.concat([contacts, on_sites.select(contacts.columns)])
    lost = []
    for part in listings.iter_slices(_LISTINGS_AT_A_TIME):
        own, named = (
            rows.join(part, on="listing_id", how="semi") for rows in (contacts, businesses)
        )
        found = pl.concat([_contact_markers(own), _business_markers(named)])
        with warehouse.transaction() as session:
            session.connection.register("listings", part.to_arrow())
            session.connection.register("found", found.to_arrow())
            lost.append(session.query(_LOST, [campaign]))
            session.execute(_INSERT_NEW, [campaign])
    if any(part.height for part in lost):
        with warehouse.transaction() as session:
            session.connection.register("lost", pl.concat(lost).to_arrow())
            session.execute(_DROP_MISTAKES, [campaign])


def _contact_markers(contacts: pl.DataFrame) -> pl.DataFrame:
    # A path that can hide no contact is cut off, since a plain host is read far more quickly.
    plain = r"^https?://(?:www\.)?([^/]+)/[A-Za-z/_-]*(?:\.(?:html?|php|aspx?))?$"
    short = contacts.with_columns(pl.col("value").str.replace(plain, "$1"))

    found = [LISTING_MARKERS.frame()]
    for field, kinds in _KINDS.items():
        rows = short.filter(field=field)
        for kind in kinds:
            # Polars splits texts far quicker than it takes Python lists.
            joined = map_distinct(rows["value"], partial(_joined_markers, kind))
            markers = rows.select(
                "listing_id", kind=pl.lit(kind.value), marker=joined.str.split(" ")
            )
            found.append(markers.explode("marker").drop_nulls())
    return pl.concat(found)


def _joined_markers(kind: ContactKind, text: str) -> str | None:
    values = (value for _, _, value in mentions(text, kind))
    return " ".join([each for value in values for each in markers_of(kind, value)]) or None


def _business_markers(listings: pl.DataFrame) -> pl.DataFrame:
    """Loose enough that two sources' spellings of one business give the same."""
    town = fold(listings["town"]).str.replace_all(r"\W", "")
    place = listings["address"].str.extract(r"\b(\d+)") + " " + town
    site = listings["site"] + " " + town.fill_null("")
    name = normalise_names(listings["name"])["name"]
    keys = pl.concat(
        listings.select("listing_id", key=name + "@" + detail).drop_nulls()
        for detail in (place, site, listings["phone"], listings["email"])
    )
    markers = pl.Series([marker(BUSINESS, key) for key in keys["key"]], dtype=pl.String)
    return keys.select("listing_id", kind=pl.lit(BUSINESS), marker=markers)
