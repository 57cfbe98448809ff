"""The private DuckDB file that the pipeline writes, and the copy that it publishes.

DuckDB lets one process write and any reader blocks it, so nobody but the pipeline opens the
private file, and only while holding its lock.
"""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection

from scrape_assets.core.errors import CopyHeldError, StoreError
from scrape_assets.core.files import FileInUseError, remove, replacing
from scrape_assets.core.home import Home
from scrape_assets.warehouse.engine import open_file
from scrape_assets.warehouse.migrations import migrate
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.privacy import AUDIT_LOG

_HEADER_BYTES = 3 * 4096

Opener = Callable[[Path], AbstractContextManager[DuckDBPyConnection]]


class Session:
    """Reads and writes on one open connection. Frames never hold the `campaign` column."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection

    def query(self, sql: str, params: Sequence[object] = ()) -> pl.DataFrame:
        frame: pl.DataFrame = self.connection.sql(sql, params=list(params)).pl()
        return frame.with_columns(pl.col(pl.Datetime).dt.replace_time_zone("UTC"))

    def execute(self, sql: str, params: Sequence[object] = ()) -> None:
        self.connection.execute(sql, list(params)).fetchall()

    def has_table(self, name: str) -> bool:
        """A mart does not exist until a run has built it."""
        return not self.query(
            "FROM duckdb_tables() SELECT 1 WHERE table_name = ?", [name]
        ).is_empty()

    def read(
        self, table: Table, campaign: str | None, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        names = _quoted(columns or table.schema.names())
        sql = f"SELECT {names} FROM {table.name} WHERE campaign IS NOT DISTINCT FROM ?"  # noqa: S608
        return self.query(sql, [campaign])

    def append(self, table: Table, campaign: str | None, rows: pl.DataFrame) -> None:
        """Add `rows`. A campaign of None marks rows that concern every campaign."""
        if rows.is_empty():
            return
        names = _quoted(table.schema.names())
        naive = rows.with_columns(pl.col(pl.Datetime("us", "UTC")).dt.replace_time_zone(None))
        self.connection.register("incoming", naive.to_arrow(compat_level=pl.CompatLevel.newest()))
        sql = f"INSERT INTO {table.name} (campaign, {names}) SELECT ?, {names} FROM incoming"  # noqa: S608
        self.execute(sql, [campaign])
        self.connection.unregister("incoming")

    def clear(self, table: Table, campaign: str | None) -> None:
        sql = f"DELETE FROM {table.name} WHERE campaign IS NOT DISTINCT FROM ?"  # noqa: S608
        self.execute(sql, [campaign])

    def replace(self, table: Table, campaign: str | None, rows: pl.DataFrame) -> None:
        self.clear(table, campaign)
        self.append(table, campaign, rows)

    def write(self, table: Table, campaign: str | None, rows: pl.DataFrame) -> None:
        """Append or replace, as the table is declared."""
        (self.append if table.appends else self.replace)(table, campaign, rows)

    def audit(self, campaign: str | None, action: str, **details: object) -> None:
        """Add a row to the audit log. `details` must hold no contact: it is never erased."""
        row = {
            "action": action,
            "details": json.dumps(details, default=str),
            "happened_at": datetime.now(UTC),
        }
        self.append(AUDIT_LOG, campaign, AUDIT_LOG.frame([row]))


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


class Warehouse:
    def __init__(self, home: Home, opener: Opener = open_file) -> None:
        self.home = home
        home.folder(home.warehouse.parent.name)
        self.path = home.warehouse
        self.lock = home.lock("warehouse")
        self._opener = opener

    @contextmanager
    def connect(self) -> Iterator[DuckDBPyConnection]:
        """The migrated private file, under its lock. Keep it short: other runs wait."""
        try:
            with self.lock, self._open_file() as connection:
                connection.sql("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                migrate(connection, self.home)
                yield connection
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise StoreError(f"cannot use the warehouse {self.path}: {error}") from error

    def _open_file(self) -> AbstractContextManager[DuckDBPyConnection]:
        # A kill or a full disk cut its creation short, and DuckDB would refuse it for good.
        is_stub = self.path.exists() and self.path.stat().st_size < _HEADER_BYTES
        # With a published copy it once held data, and must not silently start again.
        if is_stub and not self.home.published.exists():
            remove(self.path)
        return self._opener(self.path)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """A session whose writes land together or not at all."""
        with self.connect() as connection:
            connection.begin()
            yield Session(connection)
            connection.commit()

    def read(
        self, table: Table, campaign: str | None, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        with self.transaction() as session:
            return session.read(table, campaign, columns)

    def query(self, sql: str, params: Sequence[object] = ()) -> pl.DataFrame:
        with self.transaction() as session:
            return session.query(sql, params)

    def copy_to(self, path: Path) -> None:
        """Write a database file that holds every committed transaction."""
        with self.lock:
            with self.connect() as connection:
                connection.sql("CHECKPOINT")
            # Copied only once closed: closing a second handle would drop DuckDB's own lock.
            shutil.copyfile(self.path, path)

    def publish(self) -> None:
        """Replace `leads.duckdb` whole. Whoever has the old one open keeps it."""
        published = self.home.published
        with self.lock:
            try:
                with replacing(published, mode=0o444, is_copy=True) as draft:
                    self.copy_to(draft)
                    # A log left by a user's write belongs to the old file and would spoil the new.
                    remove(published.with_name(f"{published.name}.wal"))
                remove(self.home.publishing_due)
            except OSError as error:
                failure = f"cannot publish {published}: {error.strerror}. The results are kept"
                if not isinstance(error, FileInUseError):
                    raise StoreError(f"{failure}, and the next run publishes them") from error
                self.home.publishing_due.touch()
                raise CopyHeldError(
                    f"{failure}: close it, and the next command publishes them"
                ) from error
