"""Looks at the stored files for damage, without changing or upgrading them."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import duckdb

from scrape_assets.core.errors import StoreError
from scrape_assets.core.home import FORMAT_VERSION, Home
from scrape_assets.core.sqlite import DamagedFileError, connect
from scrape_assets.pipeline.erasure.in_sqlite import is_database
from scrape_assets.warehouse.migrations import stored_version

_FOLDERS = ("crawl", "cache", "state", "dagster")


def format_version(home: Home, path: Path) -> int:
    """The version of the warehouse or of its published copy, once all of it has been read."""
    turn = home.lock("warehouse") if path == home.warehouse else nullcontext()
    quoted = str(path).replace("'", "''")
    try:
        with turn, duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
            connection.sql(f"ATTACH '{quoted}' AS stored (READ_ONLY); USE stored")
            # DuckDB checks a block's checksum when it reads the block.
            for (table,) in connection.sql("SHOW TABLES").fetchall():
                connection.sql(f'SELECT max(hash(COLUMNS(*))) FROM "{table}"').fetchall()  # noqa: S608
            return stored_version(connection) or FORMAT_VERSION
    except duckdb.Error as error:
        raise StoreError(f"cannot read {path}: {str(error).splitlines()[0]}") from error


def damaged_databases(home: Home) -> Iterator[Path]:
    for folder in _FOLDERS:
        for path in sorted(filter(is_database, (home.root / folder).rglob("*"))):
            try:
                with connect(path) as database:
                    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                        yield path
            except DamagedFileError:
                yield path
