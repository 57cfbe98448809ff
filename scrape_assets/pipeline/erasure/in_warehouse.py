"""Finds contacts in the warehouse, and erases them from its rows and from its file."""

import shutil
from collections.abc import Iterator

import polars as pl

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.files import remove, replacing
from scrape_assets.pipeline.deduplication.building import refresh_leads
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.frames import holding, rows_holding
from scrape_assets.suppression.people import has_people, naming
from scrape_assets.suppression.scrubbing import scrub_rows
from scrape_assets.suppression.suppressions import keep_out_forgotten_sites
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets.warehouse.tables.listings import LISTING_REVIEWS
from scrape_assets.warehouse.tables.people import LEAD_PEOPLE

# Nothing is to say whose a forgotten contact was.
_UNLINK_FORGOTTEN = """
    DELETE FROM listing_markers WHERE marker IN (
        SELECT unnest(markers) FROM suppressions WHERE forgotten_at IS NOT NULL
    )
"""


def rows_with(warehouse: Warehouse, contacts: Blocklist) -> dict[str, pl.DataFrame]:
    """By table, the rows of every campaign that hold one of `contacts`."""
    found: dict[str, list[pl.DataFrame]] = {}
    with warehouse.transaction() as session:
        for table, campaign, rows in _partitions(session):
            is_held = rows_holding(rows, contacts)
            if (name := _naming_column(table)) and has_people(contacts):
                is_held |= naming(contacts, rows, name)
            if not (held := rows.filter(is_held)).is_empty():
                named = held.select(pl.lit(campaign, pl.String).alias("campaign"), pl.all())
                found.setdefault(table.name, []).append(named)
    return {name: pl.concat(parts) for name, parts in found.items()}


def _naming_column(table: Table) -> str | None:
    if table is LISTING_REVIEWS:
        return "text"
    if "is_leader" in table.schema:
        return "name"
    return "contact_name" if "contact_name" in table.schema else None


def erase_rows(warehouse: Warehouse, contacts: Blocklist) -> list[str]:
    """Erase `contacts` from every table at once, and return the tables that held one."""
    changed, bereft = [], {}
    with warehouse.transaction() as session:
        for table, campaign, rows in _partitions(session):
            if (scrubbed := scrub_rows(rows, table, contacts)) is not rows:
                session.replace(table, campaign, scrubbed)
                changed.append(table.name)
                if table is LEAD_PEOPLE and campaign:
                    lost = rows.join(scrubbed, on=table.key, how="anti")["lead_id"]
                    bereft[campaign] = lost.unique().to_list()
        for slug, lead_ids in bereft.items():
            refresh_leads(session, slug, Campaigns(warehouse.home).readable(slug), lead_ids)
        keep_out_forgotten_sites(session)
        session.execute(_UNLINK_FORGOTTEN)
        changed += _erase_in_marts(session, contacts)
    return list(dict.fromkeys(changed))


def compact(warehouse: Warehouse) -> None:
    """Rebuild the file from its live rows, since deleted ones linger in its free blocks."""
    path = warehouse.path
    with warehouse.lock:
        with replacing(path) as draft, warehouse.connect() as connection:
            # DuckDB must create the file itself, and without the log of a killed compaction.
            for leftover in path.parent.glob(f"{draft.name}*"):
                remove(leftover)
            quoted = str(draft).replace("'", "''")
            connection.sql("CHECKPOINT")
            connection.sql(f"ATTACH '{quoted}' AS compacted (STORAGE_VERSION 'v1.0.0')")
            connection.sql(f"COPY FROM DATABASE {path.stem} TO compacted")
            connection.sql("DETACH compacted")
        # Where a killed query spilled its rows.
        shutil.rmtree(path.with_name(f"{path.name}.tmp"), ignore_errors=True)
        if not warehouse.home.is_locked("backup"):
            remove(warehouse.home.backup_snapshot)


def _partitions(session: Session) -> Iterator[tuple[Table, str | None, pl.DataFrame]]:
    for table in ALL_TABLES:
        campaigns = session.query(f"SELECT DISTINCT campaign FROM {table.name} ORDER BY 1")  # noqa: S608
        for campaign in campaigns["campaign"]:
            yield table, campaign, session.read(table, campaign)


def _erase_in_marts(session: Session, contacts: Blocklist) -> Iterator[str]:
    """dbt's tables are not declared here, and the next run rebuilds them."""
    columns = session.query(
        "SELECT schema_name, table_name, column_name"
        " FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)"
        " WHERE data_type = 'VARCHAR' AND column_name <> 'campaign'"
        " AND NOT list_contains(?, table_name)",
        [[table.name for table in ALL_TABLES]],
    )
    for schema, table, name in columns.iter_rows():
        source, column = f'"{schema}"."{table}"', f'"{name}"'
        values = session.query(f"SELECT DISTINCT {column} FROM {source}").to_series()  # noqa: S608
        for value in values.filter(holding(values, contacts)):
            update = f"UPDATE {source} SET {column} = ? WHERE {column} = ?"  # noqa: S608
            session.execute(update, [contacts.remainder(value), value])
            yield table
