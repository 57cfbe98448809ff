"""The limits on hosts and addresses, shared by every process and run of one data folder."""

import os
import time
from pathlib import Path

import psutil

from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import Database
from scrape_assets.net.pacing import PEAK_KEPT_SECONDS

SCHEMA = (
    """
    CREATE TABLE turns (
        host TEXT PRIMARY KEY, free_at REAL NOT NULL, holder INTEGER
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE peaks (
        address TEXT PRIMARY KEY, rate REAL NOT NULL, found_at REAL NOT NULL
    ) WITHOUT ROWID
    """,
)
_TAKE = """
INSERT INTO turns VALUES (?, ?, ?)
ON CONFLICT DO UPDATE SET free_at = excluded.free_at, holder = excluded.holder WHERE free_at <= ?
RETURNING 1
"""
_POLL_SECONDS = 0.02
# A process that died holding a host may have sent its request a moment before.
_PAUSE_AFTER_DEATH = 0.5


def pace_path(home: Home) -> Path:
    return home.folder("crawl") / "pace.sqlite"


class SqlitePace(Database):
    """A `PaceStore` for the processes of one machine."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, SCHEMA)
        self._me = os.getpid()
        self.execute("DELETE FROM turns WHERE free_at < ?", time.time())
        self.execute("DELETE FROM peaks WHERE found_at < ?", time.time() - PEAK_KEPT_SECONDS)

    async def acquire(self, host: str, lease: float) -> float:
        now = time.time()
        if self.execute(_TAKE, host, now + lease, self._me, now):
            return 0
        turns = self.execute("SELECT free_at, holder FROM turns WHERE host = ?", host)
        free_at, holder = turns[0] if turns else (now, None)
        if holder is None:
            return max(float(free_at) - now, 0.001)
        if not _is_alive(holder):
            self._free(host, now + _PAUSE_AFTER_DEATH, holder)
        return _POLL_SECONDS

    async def release(self, host: str, pause: float) -> None:
        self._free(host, time.time() + pause, self._me)

    async def peak(self, address: str) -> float | None:
        rows = self.execute("SELECT rate FROM peaks WHERE address = ?", address)
        return float(rows[0][0]) if rows else None

    async def keep_peak(self, address: str, rate: float) -> None:
        self.execute("INSERT OR REPLACE INTO peaks VALUES (?, ?, ?)", address, rate, time.time())

    def _free(self, host: str, at: float, holder: int) -> None:
        sql = "UPDATE turns SET free_at = ?, holder = NULL WHERE host = ? AND holder = ?"
        self.execute(sql, at, host, holder)


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
