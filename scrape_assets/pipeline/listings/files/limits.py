"""The sizes past which a file is refused. Each is well above real use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scrape_assets.core.errors import InputError

GIB = 1024**3
FILE_BYTES = 4 * GIB
"""The size of a file, other than `.osm.pbf`, and of a Parquet file once unpacked."""
UNPACKED_BYTES = 2 * GIB
"""The unpacked size of a workbook."""
ROWS = 5_000_000
"""Rows in a table."""
COLUMNS = 5_000
"""Columns in a table."""
CELL_CHARS = 1_000_000
"""Characters in a cell."""
ROW_CHARS = 16_000_000
"""Characters in a line or a JSON record."""
NESTING = 64
"""Levels of nesting in JSON."""


class UnreadableError(InputError):
    """A fault in a file. `errors_naming` adds the file's path to the message."""


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """Turn whatever stops `path` from being read into an `InputError` that names it."""
    try:
        yield
    except UnreadableError as error:
        named = InputError(f"{path}: {error}")
        named.key = error.key
        raise named from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error})") from None


def past_limit(what: str, limit: int, unit: str, line: int | None = None) -> UnreadableError:
    where = f"line {line}: " if line else ""
    return UnreadableError(f"{where}{what} is over the limit of {limit:,} {unit}")
