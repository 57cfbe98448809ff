"""The store's format version, and the steps that bring an older store up to it.

A released format never changes in place. To change a table, or anything else under the data
folder, append a step to `MIGRATIONS`; that also raises the version.
"""

from collections.abc import Callable, Sequence

from duckdb import DuckDBPyConnection

from scrape_assets.core.errors import StoreError
from scrape_assets.core.home import Home
from scrape_assets.warehouse.tables import ALL_TABLES

Migration = Callable[[DuckDBPyConnection, Home], None]

# The step at index i turns version i + 1 into version i + 2.
MIGRATIONS: tuple[Migration, ...] = ()
CURRENT_VERSION = len(MIGRATIONS) + 1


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
    connection: DuckDBPyConnection, home: Home, migrations: Sequence[Migration] = MIGRATIONS
) -> None:
    """Create or upgrade the store, one transaction a step."""
    current = len(migrations) + 1
    version = stored_version(connection)
    if version is None:
        connection.begin()
        for table in ALL_TABLES:
            connection.sql(table.ddl)
        connection.sql("CREATE SCHEMA meta; CREATE TABLE meta.store (format_version INTEGER)")
        connection.sql("INSERT INTO meta.store VALUES (?)", params=[current])
        connection.commit()
        return
    if version > current:
        raise StoreError(
            f"{home.root} has format version {version}, but this release reads up to {current}:"
            " upgrade scrape-assets"
        )
    for reached, step in enumerate(migrations[version - 1 :], start=version + 1):
        connection.begin()
        step(connection, home)
        connection.sql("UPDATE meta.store SET format_version = ?", params=[reached])
        connection.commit()
