"""Opening, creating and migrating the SQLite files that several processes share."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from scrape_assets.core.errors import FullDiskError, StoreError, os_errors
from scrape_assets.core.files import remove

_BUSY_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

Schema = tuple[str, ...]
"""A store's steps: the one at index i takes a file from version i to i + 1, so the first creates
its tables. Each is SQL with a semicolon only between statements. A released one never changes."""


class DamagedFileError(StoreError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path} is damaged: delete it, and run again"


def delete_database(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with os_errors(StoreError, f"cannot delete {path}{suffix}"):
            remove(Path(f"{path}{suffix}"))


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Any SQLite file as it is, whoever wrote it."""
    with sqlite_errors(path), closing(_connection(path)) as database:
        yield database


class Database:
    """One of our own files, created or migrated to `schema`. Each statement is committed."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self.path = path
        with sqlite_errors(path), ExitStack() as on_failure:
            self.connection = database = on_failure.enter_context(closing(_connection(path)))
            found = schema_version(database, path, newest=len(schema))
            if found == 0:
                _start_log(database)
            if found < len(schema):
                _migrate(database, path, schema)
            # With secure_delete, no deleted contact lingers in a free page.
            database.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256; PRAGMA secure_delete = ON"
            )
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def execute(self, sql: str, *params: object) -> list[Any]:
        with sqlite_errors(self.path):
            return self.connection.execute(sql, params).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with sqlite_errors(self.path), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    def compact(self) -> None:
        """Rewrite the file and empty its log, in which deleted rows would linger."""
        self.execute("VACUUM")
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def schema_version(database: sqlite3.Connection, path: Path, *, newest: int) -> int:
    """The file's version, 0 if it is new. One above `newest` is refused."""
    found: int = database.execute("PRAGMA user_version").fetchone()[0]
    if found > newest:
        raise StoreError(f"{path} was written by a newer scrape-assets: upgrade this one")
    return found


def _connection(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)


def _migrate(database: sqlite3.Connection, path: Path, schema: Schema) -> None:
    database.execute("BEGIN IMMEDIATE")
    # Asked again under the lock, since another process may just have done it.
    for step in schema[schema_version(database, path, newest=len(schema)) :]:
        for statement in step.split(";"):
            database.execute(statement)
    database.execute(f"PRAGMA user_version = {len(schema)}")
    database.execute("COMMIT")


def _start_log(database: sqlite3.Connection) -> None:
    """Put a new file in WAL mode. It holds nothing yet, so no write need wait for the disk."""
    database.execute("PRAGMA synchronous = OFF")
    give_up_at = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite does not wait its turn for this one statement.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                raise
            time.sleep(0.01)


@contextmanager
def sqlite_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that a user can act on."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE:
            raise DamagedFileError(path) from error
        if code == sqlite3.SQLITE_FULL:
            raise FullDiskError(f"the disk that holds {path.parent} is full") from error
        if code == sqlite3.SQLITE_IOERR:
            raise FullDiskError(f"cannot write {path}: is the disk full?") from error
        raise StoreError(f"cannot use {path}: {error}") from error


Result = TypeVar("Result")


def dropping_damaged(
    work: Callable[[], Result], add_message: Callable[[str], None] = lambda line: None
) -> Result:
    """Do `work` again without each damaged file that it meets. For caches only."""
    dropped = set()
    while True:
        try:
            return work()
        except DamagedFileError as damaged:
            if damaged.path in dropped:
                raise
            dropped.add(damaged.path)
            delete_database(damaged.path)
            add_message(
                f"Dropped {damaged.path}, which was damaged. What it held is fetched again."
            )
