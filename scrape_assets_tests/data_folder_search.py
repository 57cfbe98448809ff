"""Searches a data folder as an auditor would, with none of the code that erases."""

import gzip
import io
import sqlite3
import zipfile
from contextlib import closing

import duckdb
import polars as pl
import zstandard


def places_holding(root, *texts):
    """Each file whose bytes, unpacked parts or table rows hold one of `texts`, in any case."""
    needles = [text.lower().encode(codec) for text in texts for codec in ("utf-8", "utf-16-le")]
    return {
        str(path.relative_to(root))
        for path in sorted(root.rglob("*"))
        if path.is_file()
        and any(needle in part.lower() for part in _contents(path) for needle in needles)
    }


def _contents(path):
    data = path.read_bytes()
    yield from _unpacked(data)
    if data.startswith(b"SQLite format 3"):
        with closing(sqlite3.connect(path)) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            for (table,) in tables.fetchall():
                for row in database.execute(f'SELECT * FROM "{table}"').fetchall():
                    for value in row:
                        yield from _unpacked(value if type(value) is bytes else str(value).encode())
    elif data[8:12] == b"DUCK":
        with duckdb.connect() as database:
            database.sql(f"ATTACH '{path}' AS searched (READ_ONLY)")
            tables = database.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
            for schema, table in tables:
                yield repr(database.sql(f"FROM searched.{schema}.{table}").fetchall()).encode()


def _unpacked(data):
    yield data
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from _unpacked(archive.read(name))
    elif data.startswith(b"\x1f\x8b"):
        yield from _unpacked(gzip.decompress(data))
    elif data.startswith(b"\x28\xb5\x2f\xfd"):
        yield zstandard.decompress(data)
    elif data.startswith(b"PAR1"):
        yield repr(pl.read_parquet(data).rows()).encode()
