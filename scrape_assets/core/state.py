"""The small SQLite files under `state/`, which any process may use at any time."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, ClassVar

from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import open_database, sqlite_errors


class StateFile:
    NAME: ClassVar[str]
    SCHEMA: ClassVar[str]
    VERSION: ClassVar[int] = 1

    def __init__(self, home: Home) -> None:
        self._path = home.folder("state") / f"{self.NAME}.sqlite"

    def _execute(self, sql: str, params: Sequence[object] = ()) -> list[dict[str, Any]]:
        """Run one statement, which is its own transaction, and return its rows."""
        database = open_database(self._path, self.SCHEMA, version=self.VERSION)
        with sqlite_errors(self._path), closing(database):
            database.row_factory = sqlite3.Row
            database.execute("PRAGMA secure_delete = ON")
            return [dict(row) for row in database.execute(sql, params)]


def now() -> str:
    """The time as these files store it, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")
