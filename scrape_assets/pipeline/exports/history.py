"""Records what was exported, and recognises those leads even after their ids change."""

from collections.abc import Mapping

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.pipeline.exports.sheet import Sheet
from scrape_assets.suppression.blocklist import FORMAT_1, Blocklist, marker
from scrape_assets.suppression.frames import markers_in
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.exports import EXPORTED_CONTACTS, EXPORTED_LEADS, LEAD_EXPORTS


def record_export(
    warehouse: Warehouse,
    campaign: str,
    record: Mapping[str, object],
    sheet: Sheet,
    written: pl.DataFrame,
    **audited: object,
) -> None:
    """Store and audit a row of lead_exports. `written` holds its leads' fingerprints."""
    markers = pl.concat(markers_in(batch) for batch in sheet.batches()).unique().to_frame("marker")
    export_id = pl.lit(record["export_id"]).alias("export_id")
    facts = {key: record[key] for key in ("export_id", "format", "row_count")}
    with warehouse.transaction() as session:
        session.append(LEAD_EXPORTS, campaign, LEAD_EXPORTS.frame([record]))
        session.append(EXPORTED_LEADS, campaign, written.with_columns(export_id))
        session.append(EXPORTED_CONTACTS, campaign, markers.with_columns(export_id))
        session.audit(campaign, "export", **facts, **audited)


def exported_fingerprints(warehouse: Warehouse, campaign: str, *, others: bool) -> pl.DataFrame:
    """Those exported from `campaign`, or from all the `others`."""
    return warehouse.query(
        "SELECT DISTINCT lead_id, listing_ids, email_marker, place_marker FROM exported_leads"
        " WHERE (campaign <> ?) = ?",
        [campaign, others],
    )


def leads_exported_elsewhere(warehouse: Warehouse, campaign: str) -> pl.DataFrame:
    """Other campaigns' leads, as they are now, of which some listing has been exported."""
    return warehouse.query(
        """
        WITH exported AS (
            SELECT campaign, unnest(listing_ids) AS listing_id FROM exported_leads
            WHERE campaign <> ?
        ), members AS (
            SELECT campaign, lead_id, unnest(listing_ids) AS listing_id FROM deduplicated_leads
        ), wanted AS (
            SELECT campaign, lead_id FROM members SEMI JOIN exported USING (campaign, listing_id)
        )
        SELECT * FROM deduplicated_leads SEMI JOIN wanted USING (campaign, lead_id)
        """,
        [campaign],
    )


def exports_holding(warehouse: Warehouse, contacts: Blocklist) -> pl.DataFrame:
    """The `campaign`, `path` and `exported_at` of each export that held one of `contacts`."""
    return warehouse.query(
        "SELECT campaign, path, exported_at FROM lead_exports WHERE export_id IN ("
        " SELECT export_id FROM exported_contacts WHERE marker IN (SELECT unnest(?::VARCHAR[]))"
        ") ORDER BY exported_at",
        [
            [
                each.removeprefix(FORMAT_1)
                for markers in contacts.markers.values()
                for each in markers
            ]
        ],
    )


def fingerprints(leads: pl.DataFrame) -> pl.DataFrame:
    """What is remembered of each exported lead. It holds no contact, so erasure can leave it."""
    spot = pl.format("{},{}", pl.col("latitude").round(4), pl.col("longitude").round(4))
    street = pl.col("address") + pl.coalesce("postcode", "city", spot, pl.lit(""))
    # A chain's branches share a name and a phone, so those identify one only as a last resort.
    contact = pl.coalesce("phone", "site") + pl.coalesce("city", pl.lit(""))
    place = pl.format("{}@{}", "name", pl.coalesce(street, spot, contact))
    places = leads.select(place.str.to_lowercase().str.replace_all(r"[^\w@]", "")).to_series()
    return leads.select(
        "lead_id",
        "listing_ids",
        email_marker=_markers(ContactKind.EMAIL, leads["email"]),
        place_marker=_markers("place", places),
    )


def seen_before(
    leads: pl.DataFrame, here: pl.DataFrame, elsewhere: pl.DataFrame, *, per_location: bool
) -> pl.Series:
    """For each lead, whether it is among the fingerprints of this campaign or of others."""
    anywhere = pl.concat([here, elsewhere])
    # Ids count only within a campaign: two files may both number their rows from 1.
    listings = here["listing_ids"].explode().drop_nulls()
    own = fingerprints(leads)
    memberships = own.select("lead_id", "listing_ids").explode("listing_ids")
    merged = memberships.filter(pl.col("listing_ids").is_in(listings.implode()))
    tests = [
        pl.col("lead_id").is_in(pl.concat([here["lead_id"], merged["lead_id"]]).implode()),
        pl.col("place_marker").is_in(anywhere["place_marker"].drop_nulls().implode()),
    ]
    if not per_location:
        tests.append(pl.col("email_marker").is_in(anywhere["email_marker"].drop_nulls().implode()))
    return own.select(pl.any_horizontal(tests).fill_null(False)).to_series()


def _markers(kind: str, values: pl.Series) -> pl.Series:
    return pl.Series([value and marker(kind, value) for value in values], dtype=pl.String)
