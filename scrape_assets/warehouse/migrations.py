"""Creates the warehouse's tables, or migrates those of an earlier format version."""

from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

from scrape_assets.core.home import FORMAT_VERSION, Home, check_readable
from scrape_assets.warehouse.tables import ALL_TABLES, ALL_VIEWS

# By the format version that each leads to. A released step never changes.
MIGRATIONS = {
    int(path.stem.removeprefix("to_format_")): path.read_text("utf-8")
    for path in Path(__file__).with_name("steps").glob("to_format_*.sql")
}


def stored_version(connection: DuckDBPyConnection) -> int | None:
    """The version of the connection's default database, or None if it is empty."""
    # Every transaction asks, and listing the tables first would take five times as long.
    try:
        return int(connection.execute("SELECT format_version FROM meta.store").fetchall()[0][0])
    except CatalogException:
        return None


def migrate(connection: DuckDBPyConnection, home: Home) -> None:
    """All the missing steps are one transaction."""
    version = stored_version(connection)
    if version == FORMAT_VERSION:
        return
    check_readable(home.root, version or 0)
    if version is None:
        steps = [table.ddl for table in ALL_TABLES]
        steps.append("CREATE SCHEMA meta; CREATE TABLE meta.store (format_version INTEGER)")
    else:
        steps = [step for reached, step in sorted(MIGRATIONS.items()) if reached > version]
    connection.begin()
    for step in (*steps, *(view.ddl for view in ALL_VIEWS), "DELETE FROM meta.store"):
        connection.execute(step)
    connection.execute("INSERT INTO meta.store VALUES (?)", [FORMAT_VERSION])
    connection.commit()
