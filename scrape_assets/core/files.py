"""Reading a small file, and replacing, moving and deleting files on any system.

Windows neither replaces nor deletes a file that is read-only or open. Most holders, such as a
virus scanner or a request that is being answered, let go in a moment, so they are waited for.
"""

import errno
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from scrape_assets.core.errors import InputError, os_errors

DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
"""Names that no file can have on Windows."""

_DRAFT_ENDING = ".partial"
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
_PATIENCE_SECONDS = 3.0


class FileInUseError(PermissionError):
    """Windows will not let a file go until some program closes it."""


def read_at_most(path: Path, limit: int, expected: str) -> bytes:
    """A user's file, which is refused as not being the `expected` thing if it is over `limit`."""
    with os_errors(InputError, f"cannot read {path}"), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is over {limit:,} bytes: not a {expected}")
    return data


@contextmanager
def replacing(
    path: Path, *, mode: int | None = None, concurrent: bool = False, is_copy: bool = False
) -> Iterator[Path]:
    """An empty draft beside `path`, which takes its place if the block ends without an error.

    Without a `mode`, it keeps the old file's permissions. A draft has one name for each target, so
    that it clears what a killed writer left, unless writers may be `concurrent`. A file that
    `is_copy` of another may be missing for an instant on Windows, so that it can be open meanwhile.
    """
    draft = path.with_name(f".{uuid4().hex if concurrent else path.name}{_DRAFT_ENDING}")
    with suppress(FileNotFoundError):
        mode = mode or path.stat().st_mode & 0o777
    try:
        remove(draft)
        draft.touch(mode=(mode or 0o666) | 0o600, exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if mode:
            draft.chmod(mode)
        _patiently(lambda: (_swap if is_copy else _replace)(draft, path), path)
    finally:
        with suppress(OSError):
            remove(draft)


def is_draft(path: Path) -> bool:
    return path.name.startswith(".") and path.suffix == _DRAFT_ENDING


def move(source: Path, target: Path) -> None:
    _patiently(lambda: _replace(source, target), source, target)


def remove(path: Path) -> None:
    """Delete a file, if it is there."""
    _patiently(lambda: _unlink(path), path)


def remove_folder(folder: Path) -> None:
    """Delete a folder, if it is there. An error names the file that is in the way."""
    if folder.is_dir() and not folder.is_symlink():
        for parent, _, names in os.walk(folder):
            for name in names:
                remove(Path(parent, name))
        shutil.rmtree(folder, ignore_errors=True)


def is_held(path: Path) -> bool:
    """Whether a program has the file open in a way that keeps it in its place."""
    try:
        path.replace(path)
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


def await_release(path: Path) -> None:
    """Raise FileInUseError if the file is held and stays so."""
    if is_held(path):
        move(path, path)


def _is_windows_refusal(error: OSError) -> bool:
    return getattr(error, "winerror", None) in (_ACCESS_DENIED, _SHARING_VIOLATION)


def _patiently(change: Callable[[], object], *paths: Path) -> None:
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError as error:
            if not _is_windows_refusal(error):
                raise
            if time.monotonic() > give_up_at:
                for held in filter(is_held, paths):
                    reason = "another program has it open"
                    raise FileInUseError(errno.EACCES, reason, str(held)) from error
                raise
        time.sleep(0.05)


def _replace(source: Path, target: Path) -> None:
    _even_if_read_only(lambda: source.replace(target), target)


def _unlink(path: Path) -> None:
    _even_if_read_only(lambda: path.unlink(missing_ok=True), path)


def _even_if_read_only(change: Callable[[], object], path: Path) -> None:
    try:
        change()
    except PermissionError as error:
        if not (_is_windows_refusal(error) and path.is_file()):
            raise
        if (mode := path.stat().st_mode) & stat.S_IWUSR:
            raise
        path.chmod(mode | stat.S_IWUSR)
        try:
            change()
        except OSError:
            path.chmod(mode)
            raise


def _swap(source: Path, target: Path) -> None:
    """Windows lets a file that DuckDB has open be renamed and deleted, but not be replaced."""
    try:
        source.replace(target)
    except PermissionError as error:
        if not (_is_windows_refusal(error) and target.is_file()):
            raise
        # A name of its own, since a deleted file may keep its name until it is closed.
        aside = target.replace(target.with_name(f".{target.name}.{uuid4().hex}{_DRAFT_ENDING}"))
        try:
            source.replace(target)
        except OSError:
            aside.replace(target)
            raise
    for old in target.parent.glob(f".{target.name}.*{_DRAFT_ENDING}"):
        with suppress(OSError):
            _unlink(old)
