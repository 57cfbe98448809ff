"""`state/state.sqlite`: runs, the queue, export jobs, alerts, logins and services' use.

Any process may read or write it at any time, which the warehouse does not allow.
"""

import json
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scrape_assets.core.errors import StoreError
from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import DamagedFileError, Database

SCHEMA = (
    """
    CREATE TABLE runs (
        run_id TEXT PRIMARY KEY, campaign TEXT NOT NULL, status TEXT NOT NULL,
        options TEXT NOT NULL, started_at TEXT NOT NULL, first_started_at TEXT NOT NULL,
        ended_at TEXT, stage TEXT, done INTEGER NOT NULL DEFAULT 0, total INTEGER, rate REAL,
        error TEXT, fault TEXT, stop_as TEXT, is_detached INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX runs_by_campaign ON runs (campaign, started_at);
    CREATE TABLE messages (run_id TEXT NOT NULL, text TEXT NOT NULL);
    CREATE INDEX messages_by_run ON messages (run_id);
    CREATE TABLE holds (campaign TEXT PRIMARY KEY);
    CREATE TABLE queue (
        run_id TEXT PRIMARY KEY, campaign TEXT NOT NULL, options TEXT NOT NULL,
        queued_at TEXT NOT NULL, launcher TEXT NOT NULL, state TEXT NOT NULL,
        pid INTEGER, process_created REAL
    );
    CREATE TABLE stopped_schedules (campaign TEXT PRIMARY KEY);
    CREATE TABLE sessions (digest TEXT PRIMARY KEY, expires_at REAL NOT NULL);
    CREATE TABLE export_jobs (
        job_id TEXT PRIMARY KEY, campaign TEXT NOT NULL, format TEXT NOT NULL,
        request TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'queued', requested_at TEXT NOT NULL,
        ended_at TEXT, row_count INTEGER, left_out TEXT NOT NULL DEFAULT '{}', attribution TEXT,
        warnings TEXT NOT NULL DEFAULT '[]', error TEXT, file_name TEXT NOT NULL, repeats TEXT,
        export_id TEXT
    );
    CREATE TABLE alerts (
        alert_id INTEGER PRIMARY KEY AUTOINCREMENT, campaign TEXT NOT NULL, kind TEXT NOT NULL,
        subject TEXT NOT NULL, message TEXT NOT NULL, run_id TEXT NOT NULL,
        runs INTEGER NOT NULL DEFAULT 1, raised_at TEXT NOT NULL, seen_at TEXT NOT NULL,
        sent_at TEXT, sent_to TEXT NOT NULL DEFAULT '', dismissed_at TEXT, resolved_at TEXT
    );
    CREATE UNIQUE INDEX one_per_cause ON alerts (campaign, kind, subject) WHERE resolved_at IS NULL;
    CREATE TABLE usage (
        meter TEXT PRIMARY KEY, period TEXT NOT NULL, requests INTEGER NOT NULL,
        received_bytes INTEGER NOT NULL, last_at REAL NOT NULL
    )
    """,
)


def state_path(home: Home) -> Path:
    return home.folder("state") / "state.sqlite"


class StateStore:
    """The base of the classes that keep their tables in the state file."""

    def __init__(self, home: Home) -> None:
        self._home, self._path = home, state_path(home)

    def kept_open(self) -> Database:
        """For frequent writers: closing the file's last connection rewrites and syncs it."""
        return Database(self._path, SCHEMA)

    def _execute(self, sql: str, *params: object) -> list[dict[str, Any]]:
        """Run one statement, which is its own transaction, and return its rows."""
        try:
            with Database(self._path, SCHEMA) as database:
                database.connection.row_factory = sqlite3.Row
                return list(map(dict, database.execute(sql, *params)))
        except DamagedFileError as error:
            # Not a cache, so `dropping_damaged` must never delete it.
            raise StoreError(str(error)) from None


def with_json(row: dict[str, Any], *columns: str) -> dict[str, Any]:
    return row | {name: json.loads(row[name]) for name in columns}


def now() -> str:
    """The time as the state file stores it, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")
