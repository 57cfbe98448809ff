"""Browsers' logins, which the dashboard and Dagster's UI share."""

import time

from scrape_assets.core.state import StateStore


class Sessions(StateStore):
    """Each goes by a digest, so that the file lets nobody in."""

    def add(self, digest: str, seconds: float) -> None:
        self._execute("DELETE FROM sessions WHERE expires_at < ?", time.time())
        self._execute("INSERT INTO sessions VALUES (?, ?)", digest, time.time() + seconds)

    def is_open(self, digest: str) -> bool:
        sql = "SELECT 1 FROM sessions WHERE digest = ? AND expires_at > ?"
        return bool(self._execute(sql, digest, time.time()))

    def end(self, digest: str) -> None:
        self._execute("DELETE FROM sessions WHERE digest = ?", digest)
