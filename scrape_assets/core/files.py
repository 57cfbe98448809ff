"""Reading a small file, and replacing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from scrape_assets.core.errors import InputError, os_errors

_DRAFT_ENDING = ".partial"


def read_at_most(path: Path, limit: int, expected: str) -> bytes:
    """A user's file, which is refused as not being the `expected` thing if it is over `limit`."""
    with os_errors(InputError, f"cannot read {path}"), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is over {limit:,} bytes: not a {expected}")
    return data


@contextmanager
def replacing(path: Path, *, mode: int | None = None, concurrent: bool = False) -> Iterator[Path]:
    """An empty draft beside `path`, which takes its place if the block ends without an error.

    Without a `mode`, it keeps the old file's permissions. A draft has one name for each target, so
    that it clears what a killed writer left, unless writers may be `concurrent`.
    """
    draft = path.with_name(f".{uuid4().hex if concurrent else path.name}{_DRAFT_ENDING}")
    with suppress(FileNotFoundError):
        mode = mode or path.stat().st_mode & 0o777
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=(mode or 0o666) | 0o600, exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if mode:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def is_draft(path: Path) -> bool:
    return path.name.startswith(".") and path.suffix == _DRAFT_ENDING
