"""Reads the published copy of the warehouse, which no run ever waits for."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from queue import Empty, SimpleQueue

import duckdb
from duckdb import DuckDBPyConnection

from scrape_assets.core.errors import StoreError
from scrape_assets.core.files import is_held
from scrape_assets.core.home import FORMAT_VERSION, Home
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.migrations import stored_version

_spare: SimpleQueue[DuckDBPyConnection] = SimpleQueue()


def read_published(home: Home) -> AbstractContextManager[Session]:
    """A read-only session on the latest copy, published first if it is missing or behind."""
    return _reading(home, _new_engine)


def browse_published(home: Home) -> AbstractContextManager[Session]:
    """The same for a server's own queries, which must leave nothing behind in the session.

    Starting DuckDB takes longer than a page of leads, so engines are used again. The file is not
    kept open: it would outlive an erasure.
    """
    return _reading(home, _spare_engine)


@contextmanager
def _reading(
    home: Home, engine: Callable[[], AbstractContextManager[DuckDBPyConnection]]
) -> Iterator[Session]:
    with engine() as connection:
        if home.published.exists() and not _is_due(home):
            with _attached(home, connection):
                if stored_version(connection) == FORMAT_VERSION:
                    yield Session(connection)
                    return
        Warehouse(home).publish()
        with _attached(home, connection):
            yield Session(connection)


def _is_due(home: Home) -> bool:
    return home.publishing_due.exists() and not is_held(home.published)


def _new_engine() -> DuckDBPyConnection:
    # A direct connection would share this process's handle on a file that has been replaced.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.sql("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
    return connection


@contextmanager
def _spare_engine() -> Iterator[DuckDBPyConnection]:
    try:
        connection = _spare.get_nowait()
    except Empty:
        connection = _new_engine()
    try:
        yield connection
    except BaseException:
        connection.close()
        raise
    _spare.put(connection)


@contextmanager
def _attached(home: Home, connection: DuckDBPyConnection) -> Iterator[None]:
    path = str(home.published).replace("'", "''")
    attach = f"ATTACH '{path}' AS leads (READ_ONLY); USE leads"
    try:
        try:
            connection.sql(attach)
        except duckdb.Error:
            # On Windows the file is missing for an instant while it is replaced.
            with home.lock("warehouse"):
                connection.sql(attach)
    except duckdb.Error as error:
        raise StoreError(
            f"cannot open {home.published}: {error}. Delete it to have it published again"
        ) from error
    yield
    # A user's own SQL may have detached it, or left a transaction open.
    with suppress(duckdb.Error):
        connection.sql("USE memory; DETACH leads")
