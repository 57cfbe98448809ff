"""Creates the warehouse's tables, or migrates those of an earlier format version."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from scrape_assets.core.home import FORMAT_VERSION, Home, check_readable
from scrape_assets.warehouse.tables import ALL_TABLES

# By the format version that each leads to. A released step never changes.
MIGRATIONS = {
    # Format 1 hashed straße.example as strasse.example, so its markers may stand for either: see
    # `markers_of`. Its erasures missed a host's other spelling, so the next run repeats them.
    2: """
        UPDATE suppressions SET markers = list_append(markers, '1:' || marker), erased_at = NULL
        WHERE kind <> 'phone';
        CREATE TABLE site_matches (
            campaign VARCHAR, site VARCHAR, listing_id VARCHAR, site_match VARCHAR,
            site_match_reason VARCHAR, closed_reason VARCHAR, own_pages VARCHAR[]
        );
        ALTER TABLE validated_leads ADD COLUMN site_match VARCHAR;
        ALTER TABLE validated_leads ADD COLUMN site_match_reason VARCHAR;
        ALTER TABLE validated_leads ADD COLUMN closed_reason VARCHAR;
        ALTER TABLE deduplicated_leads ADD COLUMN site_match VARCHAR;
        ALTER TABLE deduplicated_leads ADD COLUMN site_match_reason VARCHAR;
        ALTER TABLE deduplicated_leads ADD COLUMN closed_reason VARCHAR
    """,
}


def stored_version(connection: DuckDBPyConnection) -> int | None:
    """The version of the connection's default database, or None if it is empty."""
    marker = connection.sql(
        "SELECT 1 FROM duckdb_tables() WHERE database_name = current_database()"
        " AND schema_name = 'meta' AND table_name = 'store'"
    ).fetchall()
    if not marker:
        return None
    return int(connection.sql("SELECT format_version FROM meta.store").fetchall()[0][0])


def migrate(
    connection: DuckDBPyConnection, home: Home, migrations: Mapping[int, str] = MIGRATIONS
) -> None:
    """All the missing steps are one transaction."""
    version = stored_version(connection)
    if version == FORMAT_VERSION:
        return
    check_readable(home.root, version or 0)
    if version is None:
        steps = [table.ddl for table in ALL_TABLES]
        steps.append("CREATE SCHEMA meta; CREATE TABLE meta.store (format_version INTEGER)")
    else:
        steps = [step for reached, step in sorted(migrations.items()) if reached > version]
    connection.begin()
    for step in (*steps, "DELETE FROM meta.store"):
        connection.execute(step)
    connection.execute("INSERT INTO meta.store VALUES (?)", [FORMAT_VERSION])
    connection.commit()
