"""Finds and erases contacts in SQLite files, which other processes may have open."""

import json
import sqlite3
from pathlib import Path

import polars as pl

from scrape_assets.core.errors import StoreError
from scrape_assets.core.sqlite import connect
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.frames import holding

# By name: reading a database as a plain file would drop this process's SQLite locks on it.
_ENDINGS = (".db", ".sqlite", ".sqlite3")
_COMPANIONS = ("-wal", "-shm", "-journal")


def is_database(path: Path) -> bool:
    return path.suffix in _ENDINGS


def is_companion(path: Path) -> bool:
    """Whether `path` is a database's log, which is searched and emptied along with it."""
    return path.name.endswith(_COMPANIONS) and Path(str(path).rpartition("-")[0]).is_file()


def database_holds(path: Path, contacts: Blocklist) -> bool:
    with connect(path) as database:
        return bool(_values_holding(database, contacts))


def erase_in_database(path: Path, contacts: Blocklist, *, whole_rows: bool) -> bool:
    """Erase the contacts, or the `whole_rows` that hold them, and return whether there were any."""
    with connect(path) as database:
        database.create_function("redact", 1, contacts.redact)
        found = _values_holding(database, contacts)
        for (table, column), values in found.items():
            change = (
                f"DELETE FROM {table}"  # noqa: S608
                if whole_rows
                else f"UPDATE OR REPLACE {table} SET {column} = redact({column})"  # noqa: S608
            )
            among = f"{column} IN (SELECT value FROM json_each(?))"  # noqa: S608
            database.execute(f"{change} WHERE {among}", [json.dumps(values)])
        # Even with none found: a row deleted earlier lingers in free pages and in the log.
        database.execute("VACUUM")
        busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise StoreError(f"cannot erase from {path} while another program reads it")
    return bool(found)


def _values_holding(
    database: sqlite3.Connection, contacts: Blocklist
) -> dict[tuple[str, str], list[str]]:
    columns = database.execute(
        "SELECT format('\"%w\"', t.name), format('\"%w\"', c.name)"
        " FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"
    ).fetchall()
    found: dict[tuple[str, str], list[str]] = {}
    for table, column in columns:
        rows = database.execute(f"SELECT {column} FROM {table} WHERE typeof({column}) = 'text'")  # noqa: S608
        while batch := rows.fetchmany(10_000):
            texts = pl.Series([text for (text,) in batch], dtype=pl.String)
            if held := texts.filter(holding(texts, contacts)).to_list():
                found.setdefault((table, column), []).extend(held)
    return found
