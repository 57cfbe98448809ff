"""The per-host rate limit, shared by every process and run that uses one data folder."""

import os
import time
from pathlib import Path
from typing import Self

import psutil

from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import open_database, sqlite_errors

SCHEMA = (
    """
    CREATE TABLE turns (
        host TEXT PRIMARY KEY, free_at REAL NOT NULL, holder INTEGER
    ) WITHOUT ROWID
    """,
)
_TAKE = """
INSERT INTO turns VALUES (:host, :now + :lease, :me)
ON CONFLICT DO UPDATE SET free_at = :now + :lease, holder = :me WHERE free_at <= :now
"""
_POLL_SECONDS = 0.02
# A process that died holding a host may have sent its request a moment before.
_PAUSE_AFTER_DEATH = 0.5


def pace_path(home: Home) -> Path:
    return home.folder("crawl") / "pace.sqlite"


class SqlitePace:
    """A `PaceStore` for the processes of one machine."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._me = os.getpid()
        self._database = open_database(path, SCHEMA)
        with sqlite_errors(path):
            self._database.execute("DELETE FROM turns WHERE free_at < ?", (time.time(),))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    async def acquire(self, host: str, lease: float) -> float:
        now = time.time()
        with sqlite_errors(self._path):
            values = {"host": host, "now": now, "lease": lease, "me": self._me}
            if self._database.execute(_TAKE, values).rowcount:
                return 0
            query = "SELECT free_at, holder FROM turns WHERE host = ?"
            free_at, holder = self._database.execute(query, (host,)).fetchone() or (now, None)
            if holder is None:
                return max(float(free_at) - now, 0.001)
            if not _is_alive(holder):
                self._free(host, now + _PAUSE_AFTER_DEATH, holder)
        return _POLL_SECONDS

    async def release(self, host: str, pause: float) -> None:
        with sqlite_errors(self._path):
            self._free(host, time.time() + pause, self._me)

    def compact(self) -> None:
        """Rewrite the file, so that it names no host whose turn has passed."""
        with sqlite_errors(self._path):
            self._database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def _free(self, host: str, at: float, holder: int) -> None:
        self._database.execute(
            "UPDATE turns SET free_at = ?, holder = NULL WHERE host = ? AND holder = ?",
            (at, host, holder),
        )


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
