"""The record of the exports that the user asked for: what each held, and whether it counts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.pipeline.exports.sheet import Sheet
from scrape_assets.suppression.blocklist import FORMAT_1, Blocklist, marker
from scrape_assets.suppression.frames import markers_in
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.exports import (
    CONTACT_FINGERPRINTS,
    EXPORT_CONTENTS,
    LEAD_EXPORTS,
    LEAD_FINGERPRINTS,
)

_WAITING = "run_id IS NULL AND delivered_at IS NULL AND undone_at IS NULL"
_HELD = """
    FROM lead_fingerprints SELECT * EXCLUDE (campaign, number) WHERE campaign = $1
    AND number IN (SELECT unnest(leads) FROM export_contents WHERE export_id = $2)
"""
_OUTDATED = """
    WITH export AS (FROM lead_exports WHERE export_id = $2)
    SELECT 1 FROM exported_contacts SEMI JOIN export USING (export_id) SEMI JOIN (
        SELECT replace(unnest(markers), '1:', '') AS marker FROM suppressions
        WHERE coalesce(campaign = $1, true) AND suppressed_at > (SELECT exported_at FROM export)
    ) USING (marker)
    UNION
    SELECT 1 FROM (
        SELECT campaign, unnest(listing_ids) AS listing_id FROM exported_leads WHERE export_id = $2
    )
    JOIN lead_listings USING (campaign, listing_id) JOIN opted_out_leads USING (campaign, lead_id)
"""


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


def _markers(kind: str, values: pl.Series) -> pl.Series:
    return pl.Series([value and marker(kind, value) for value in values], dtype=pl.String)


@contextmanager
def recording(
    warehouse: Warehouse,
    campaign: str,
    record: Mapping[str, object],
    sheet: Sheet,
    written: pl.DataFrame,
) -> Iterator[Session]:
    """Store a row of lead_exports if the block ends well. `written` has its leads' fingerprints."""
    markers = pl.concat(markers_in(batch) for batch in sheet.batches()).unique().to_frame("marker")
    with warehouse.transaction() as session:
        contents = pl.select(
            export_id=pl.lit(record["export_id"]),
            leads=_numbers(session, LEAD_FINGERPRINTS, campaign, written).implode(),
            contacts=_numbers(session, CONTACT_FINGERPRINTS, campaign, markers).implode(),
        )
        session.append(EXPORT_CONTENTS, campaign, contents)
        session.append(LEAD_EXPORTS, campaign, LEAD_EXPORTS.frame([record]))
        yield session


def _numbers(session: Session, table: Table, campaign: str, rows: pl.DataFrame) -> pl.Series:
    """The number of each of `rows` in `table`, which gains those that it lacks."""
    known = session.read(table, campaign)
    found = rows.join(known, on=rows.columns, how="left", nulls_equal=True)
    # Rows are never removed singly, so the numbers have no gaps.
    new = found.filter(pl.col("number").is_null()).with_columns(
        number=pl.int_range(pl.len(), dtype=pl.Int64) + known.height + 1
    )
    session.append(table, campaign, new)
    # In order, they compress to almost nothing.
    return pl.concat([found["number"].drop_nulls(), new["number"]]).sort()


def is_recorded(warehouse: Warehouse, export_id: str) -> bool:
    return bool(warehouse.query("FROM lead_exports WHERE export_id = ?", [export_id]).height)


def mark_delivered(session: Session, export_id: str) -> None:
    sql = f"UPDATE lead_exports SET delivered_at = ? WHERE export_id = ? AND {_WAITING}"  # noqa: S608
    session.execute(sql, [datetime.now(UTC), export_id])


def is_outdated(session: Session, campaign: str, export_id: str) -> bool:
    """Whether its file holds a lead or a contact that must no longer go out."""
    return bool(session.query(_OUTDATED, [campaign, export_id]).height)


def held_by(session: Session, campaign: str, export_id: str) -> pl.DataFrame:
    """The fingerprints of an export's leads, even if it is undone."""
    return session.query(_HELD, [campaign, export_id])


def undo(session: Session, export_ids: list[str]) -> None:
    session.execute(
        "UPDATE lead_exports SET undone_at = ? WHERE export_id IN ?::VARCHAR[]",
        [datetime.now(UTC), export_ids],
    )


def release_unfetched(session: Session) -> None:
    """Make the leads new again of each export whose file is gone before anyone downloaded it."""
    waiting = session.query(f"SELECT campaign, export_id, path FROM lead_exports WHERE {_WAITING}")  # noqa: S608
    for campaign, export_id, path in waiting.iter_rows():
        if not Path(path).is_file():
            undo(session, [export_id])
            session.audit(campaign, "export_expired", export_id=export_id)


def set_aside(session: Session, campaign: str) -> None:
    """Keep what a campaign delivered, and who of it opted out, under a name that is no slug."""
    waiting = f"SELECT export_id FROM lead_exports WHERE campaign = ? AND {_WAITING}"  # noqa: S608
    undo(session, session.query(waiting, [campaign])["export_id"].to_list())
    names = [campaign, f"{campaign} (deleted {datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f})"]
    kept = {
        "listing_markers": """listing_id IN (
            SELECT unnest(listing_ids) FROM exported_leads WHERE campaign = $1
            UNION SELECT listing_id FROM lead_listings
            JOIN opted_out_leads USING (campaign, lead_id) WHERE campaign = $1
        )""",
        "lead_exports": "run_id IS NULL",
        **{
            each.name: "true" for each in (EXPORT_CONTENTS, LEAD_FINGERPRINTS, CONTACT_FINGERPRINTS)
        },
    }
    for table, condition in kept.items():
        sql = f"UPDATE {table} SET campaign = $2 WHERE campaign = $1 AND {condition}"  # noqa: S608
        session.execute(sql, names)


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
