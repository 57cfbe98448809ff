"""Brings a whole data folder up to this release's format, before anything else opens it.

The folder's version is written last, and every step before that is atomic and can be repeated, so
the next command finishes an upgrade that was killed.
"""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path

from scrape_assets.core import state
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import BusyError, StoreError, os_errors
from scrape_assets.core.files import replacing
from scrape_assets.core.home import FORMAT_VERSION, Home, check_readable
from scrape_assets.core.sqlite import (
    DamagedFileError,
    Database,
    Schema,
    connect,
    delete_database,
    schema_version,
    sqlite_errors,
)
from scrape_assets.net import pace_store
from scrape_assets.pipeline.crawl import store as crawl_store
from scrape_assets.pipeline.deduplication.markers import remember_listings
from scrape_assets.pipeline.recipes import harvest_store
from scrape_assets.pipeline.validation import verdict_store
from scrape_assets.warehouse.database import Warehouse

SQLITE_STORES: dict[str, Schema] = {
    "state/state.sqlite": state.SCHEMA,
    "crawl/pages/*.sqlite": crawl_store.SCHEMA,
    "crawl/pace.sqlite": pace_store.SCHEMA,
    "cache/verdicts.sqlite": verdict_store.SCHEMA,
    "cache/harvest/*/harvest.sqlite": harvest_store.SCHEMA,
}

# Format 1's state files, and how to copy each, attached as `old`, without doubling a row.
_FORMAT_1_STATE = {
    "runs.sqlite": """
        INSERT INTO main.messages SELECT * FROM old.messages
            WHERE run_id NOT IN (SELECT run_id FROM main.runs) ORDER BY rowid;
        INSERT OR IGNORE INTO main.runs SELECT *, 0 FROM old.runs;
        INSERT OR IGNORE INTO main.holds SELECT * FROM old.holds
    """,
    # What waited is for the next `ui` to start. What had begun is among the runs.
    "queue.sqlite": """
        INSERT OR IGNORE INTO main.queue
            SELECT 'queued-' || campaign, campaign, options, queued_at,
                iif(pid IS NULL, 'ui', 'detached'), 'waiting', pid, process_created
            FROM old.queue AS own WHERE NOT EXISTS (
                SELECT 1 FROM main.runs WHERE campaign = own.campaign AND started_at >= queued_at
            )
    """,
    "exports.sqlite": """
        INSERT OR IGNORE INTO main.export_jobs
            SELECT *, campaign || '.' || format, NULL, NULL FROM old.jobs
    """,
    "alerts.sqlite": "INSERT OR IGNORE INTO main.alerts SELECT * FROM old.alerts",
}


def folder_version(home: Home) -> int | None:
    """The folder's format version, or None if nothing in it says."""
    try:
        written = int(home.format_file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        written = None
    except (OSError, ValueError) as error:
        raise StoreError(f"cannot read {home.format_file}: delete it, and run again") from error
    check_readable(home.root, written or 0)
    # Format 1 wrote no version.
    return written or (1 if _format_1_files(home) else None)


def upgrade(home: Home) -> None:
    """Upgrade an older folder, mark a new one with its version, and refuse a newer one."""
    if _is_current(home):
        return
    with os_errors(StoreError, f"cannot upgrade {home.root}"), home.lock("upgrade"):
        if _is_current(home):
            return
        if folder_version(home) not in (None, FORMAT_VERSION):
            _refuse_while_in_use(home)
        # First, since every earlier release refuses a newer warehouse.
        if home.warehouse.exists():
            _upgrade_warehouse(Warehouse(home))
        _merge_format_1_state(home)
        _upgrade_sqlite_stores(home)
        with replacing(home.format_file) as draft:
            draft.write_text(f"{FORMAT_VERSION}\n")


def _is_current(home: Home) -> bool:
    # Format 1's files may have been copied into a new folder.
    return folder_version(home) == FORMAT_VERSION and not _format_1_files(home)


def _refuse_while_in_use(home: Home) -> None:
    """Whoever holds one of these locks is an earlier release, and would write the old files."""
    campaigns = Campaigns(home)
    users = [f"the run of {slug}" for slug in campaigns.names() if campaigns.is_running(slug)]
    users += ["`scrape-assets ui`"] if home.is_locked("ui") else []
    if users:
        raise BusyError(
            f"{home.root} must be upgraded, but an earlier release is using it:"
            f" stop {' and '.join(users)}, and run again"
        )


def _upgrade_warehouse(warehouse: Warehouse) -> None:
    # Format 1 remembered no contacts, so its opt-outs would lapse at the first change.
    for campaign in warehouse.query("SELECT DISTINCT campaign FROM validated_leads")["campaign"]:
        remember_listings(warehouse, campaign)
    warehouse.publish()


def _upgrade_sqlite_stores(home: Home) -> None:
    for pattern, schema in SQLITE_STORES.items():
        for path in home.root.glob(pattern):
            # Whatever uses a damaged file drops it, or says what to do.
            with suppress(DamagedFileError):
                Database(path, schema).connection.close()


def _format_1_files(home: Home) -> list[Path]:
    return [path for name in _FORMAT_1_STATE if (path := home.root / "state" / name).exists()]


def _merge_format_1_state(home: Home) -> None:
    # By name, since the folder may also hold the user's own files.
    meters = list(home.root.glob(f"usage/{'[0-9a-f]' * 32}.*"))
    old_files = _format_1_files(home)
    if not (old_files or meters):
        return
    with Database(state.state_path(home), state.SCHEMA) as database, sqlite_errors(database.path):
        # The copy must outlast a power cut before its original is deleted.
        database.execute("PRAGMA synchronous = FULL")
        for meter in meters:
            if meter.suffix == ".json":
                _copy_meter(meter, database.connection)
            meter.unlink()
        with suppress(OSError):
            (home.root / "usage").rmdir()
        for old in old_files:
            _copy_tables(old, database.connection)
            delete_database(old)


def _copy_meter(path: Path, database: sqlite3.Connection) -> None:
    sql = (
        "INSERT OR IGNORE INTO usage VALUES (:meter, :period, :requests, :received_bytes, :last_at)"
    )
    # Format 1 also read a damaged meter as unused.
    with suppress(ValueError, TypeError, sqlite3.ProgrammingError):
        database.execute(sql, {**json.loads(path.read_bytes()), "meter": path.stem})


def _copy_tables(old: Path, database: sqlite3.Connection) -> None:
    with connect(old) as source:
        if source.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise DamagedFileError(old)
        if not schema_version(source, old, newest=1):
            return
    database.execute("ATTACH ? AS old", [str(old)])
    database.executescript(f"BEGIN; {_FORMAT_1_STATE[old.name]}; COMMIT; DETACH old")
