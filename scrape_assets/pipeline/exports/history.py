"""What the exports that the user asked for held."""

from collections.abc import Mapping

import polars as pl

from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.tables.exports import EXPORTED_CONTACTS, EXPORTED_LEADS, LEAD_EXPORTS


def record_export(
    session: Session,
    campaign: str,
    export: Mapping[str, object],
    fingerprints: pl.DataFrame,
    markers: pl.Series,
) -> None:
    export_id = pl.lit(export["export_id"]).alias("export_id")
    session.append(LEAD_EXPORTS, campaign, LEAD_EXPORTS.frame([export]))
    session.append(EXPORTED_LEADS, campaign, fingerprints.with_columns(export_id))
    session.append(EXPORTED_CONTACTS, campaign, markers.to_frame("marker").with_columns(export_id))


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
        [[each for markers in contacts.markers.values() for each in markers]],
    )
