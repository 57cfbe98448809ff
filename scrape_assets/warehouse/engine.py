"""Opens the private file in a DuckDB engine that is used again.

Starting an engine takes three times as long as a small transaction. The file itself is open only
for the length of a block, so other processes can take their turn.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

DUCKDB_CONFIG = {
    # Without this, DuckDB 1.x clients cannot open the published copy.
    "storage_compatibility_version": "v1.0.0",
    "autoinstall_known_extensions": "false",
    # Text in polars' own layout, which otherwise keeps a second one beside it.
    "arrow_output_version": "1.4",
    "produce_arrow_string_view": "true",
}
# Work on a larger file takes memory that only closing the engine gives back.
_LARGEST_FILE_BYTES = 32_000_000

_in_use: dict[Path, DuckDBPyConnection] = {}
_spare: dict[Path, DuckDBPyConnection] = {}


def is_small(path: Path) -> bool:
    """Whether the engine that has worked on the file is worth keeping."""
    return not path.exists() or path.stat().st_size < _LARGEST_FILE_BYTES


@contextmanager
def open_file(path: Path) -> Iterator[DuckDBPyConnection]:
    """A connection whose default database is `path`. The caller holds the file's lock."""
    with _attached(path) as engine, engine.cursor() as connection:
        connection.execute(f"USE {path.stem}")
        yield connection


@contextmanager
def _attached(path: Path) -> Iterator[DuckDBPyConnection]:
    if path in _in_use:
        # The lock's holder may take it again, and two engines must never write one file.
        yield _in_use[path]
        return
    engine = _spare.pop(path, None)
    if engine is None:
        engine = duckdb.connect(config={**DUCKDB_CONFIG, "temp_directory": f"{path}.tmp"})
    _in_use[path] = engine
    try:
        quoted = str(path).replace("'", "''")
        engine.execute(f"ATTACH '{quoted}' AS {path.stem}")
        yield engine
        # What was committed is in the log, even if a full disk keeps it out of the file.
        with suppress(duckdb.Error):
            engine.execute(f"DETACH {path.stem}")
            if is_small(path):
                _spare.clear()
                _spare[path] = engine
    finally:
        del _in_use[path]
        if _spare.get(path) is not engine:
            engine.close()
