"""Refuses a file with too many rows before any is imported.

Each format has a `LengthCheck`. It first bounds the rows by the file's bytes, so that only a file
which may be too long is counted. A count may fall short, as the reader counts again while it
imports, but must never be too high.
"""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit

LengthCheck = Callable[[], bool]
"""Whether the file is sure to have too many rows."""

_CHUNK_BYTES = 1 << 20
# A run opens its file twice: to check it, and to import it.
_passed: deque[tuple[Path, int, int]] = deque(maxlen=32)


def too_long() -> UnreadableError:
    return past_limit("its length", limits.ROWS, "rows")


def check_length(path: Path, is_too_long: LengthCheck) -> None:
    status = path.stat()
    version = (path, status.st_size, status.st_mtime_ns)
    if version not in _passed:
        if is_too_long():
            raise too_long()
        _passed.append(version)


def exceeds_limit(rows: Iterable[object], *, skipped: int = 0) -> bool:
    """Whether too many of `rows` are true, besides the `skipped` ones. Stops at the limit."""
    return any(islice(filter(None, rows), limits.ROWS + skipped, None))


def has_many_lines(path: Path, separators: bytes = b"") -> bool:
    """Whether it has enough line ends, and `separators`, for too many rows."""

    def count(chunk: bytes) -> int:
        bare_returns = chunk.count(b"\r") - chunk.count(b"\r\n") if b"\r" in chunk else 0
        return bare_returns + sum(map(chunk.count, b"\n" + separators))

    return _reaches_limit(path, count)


def has_many(path: Path, mark: bytes) -> bool:
    """Whether it has enough of `mark`, which is in or after each row, for too many rows."""
    return _reaches_limit(path, lambda chunk: chunk.count(mark))


def _reaches_limit(path: Path, count: Callable[[bytes], int]) -> bool:
    found = 0
    with path.open("rb") as file:
        while found < limits.ROWS and (chunk := file.read(_CHUNK_BYTES)):
            found += count(chunk)
    return found >= limits.ROWS
