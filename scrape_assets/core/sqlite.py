"""Opening the SQLite files that several processes share."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from scrape_assets.core.errors import AbortError, StoreError

_BUSY_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DamagedFileError(StoreError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path} is damaged: delete it, and run again"

    def discard(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)


def open_database(path: Path, schema: str, *, version: int) -> sqlite3.Connection:
    """Open `path` in WAL mode, creating it with `schema` if it is new."""
    with sqlite_errors(path):
        database = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            if not readable_version(database, path, version):
                _create(database, schema, version)
            database.executescript("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256")
        except BaseException:
            database.close()
            raise
    return database


def readable_version(database: sqlite3.Connection, path: Path, newest: int) -> int:
    """The file's format version, 0 if it is new. One above `newest` is refused."""
    found: int = database.execute("PRAGMA user_version").fetchone()[0]
    if found > newest:
        raise StoreError(f"{path} was written by a newer scrape-assets: upgrade this one")
    return found


def _create(database: sqlite3.Connection, schema: str, version: int) -> None:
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
    database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")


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
            raise AbortError(f"the disk that holds {path.parent} is full") from error
        if code == sqlite3.SQLITE_IOERR:
            raise AbortError(f"cannot write {path}: is the disk full?") from error
        raise StoreError(f"cannot use {path}: {error}") from error


Result = TypeVar("Result")


def dropping_damaged(
    work: Callable[[], Result], add_message: Callable[[str], None] = lambda line: None
) -> Result:
    """Do `work` again without each damaged file that it meets. Stored pages are only a cache."""
    dropped = set()
    while True:
        try:
            return work()
        except DamagedFileError as damaged:
            if damaged.path in dropped:
                raise
            dropped.add(damaged.path)
            damaged.discard()
            add_message(f"Dropped {damaged.path}, which was damaged. Its sites are fetched again.")
