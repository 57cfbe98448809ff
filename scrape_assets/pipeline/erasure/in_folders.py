"""Finds and erases contacts in the loose files of the data folder."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from scrape_assets.core.files import is_draft, remove
from scrape_assets.core.home import Home
from scrape_assets.core.sqlite import DamagedFileError
from scrape_assets.pipeline.erasure.in_files import UnsearchableError, erase_in_file, file_holds
from scrape_assets.pipeline.erasure.in_sqlite import (
    database_holds,
    erase_in_database,
    is_companion,
    is_database,
)
from scrape_assets.pipeline.exports.files import lock_if_export
from scrape_assets.suppression.blocklist import Blocklist

# Named one by one: the data folder may be one that also holds the user's own files.
_REWRITTEN = ("exports", "uploads", "logs", "dagster", "state")
# What is here can be fetched or built again, so a file or row with the contact simply goes.
_DISPOSABLE = "cache"


@dataclass(frozen=True)
class FilesErased:
    changed: list[Path] = field(default_factory=list)
    to_check: list[Path] = field(default_factory=list)
    """Files that only the user can search or change."""


def files_with(home: Home, contacts: Blocklist) -> list[Path]:
    found = []
    for path in _files(home, *_REWRITTEN, _DISPOSABLE, "campaigns"):
        with (
            lock_if_export(home, path),
            suppress(UnsearchableError, DamagedFileError, FileNotFoundError),
        ):
            if (database_holds if is_database(path) else file_holds)(path, contacts):
                found.append(path)
    return found


def erase_files(
    home: Home, contacts: Blocklist, exports: list[Path], running: list[str]
) -> FilesErased:
    """Erase from our folders, and from `exports`. The caller holds the exports' lock."""
    result = FilesErased()
    # A run's hand-over files are in a folder of its name. It removes them itself.
    disposable = {path for path in _files(home, _DISPOSABLE) if path.parent.name not in running}
    for path in sorted({*_files(home, *_REWRITTEN), *exports, *disposable}):
        # A line appended between reading a log and replacing it would be lost.
        writers = home.lock("logs") if path.parent.name == "logs" else nullcontext()
        try:
            with writers:
                if _erase(path, contacts, disposable=path in disposable):
                    result.changed.append(path)
        except FileNotFoundError:
            continue
        except (UnsearchableError, DamagedFileError):
            if path in disposable:
                remove(path)
            else:
                result.to_check.append(path)
    # A campaign file is the user's own writing, and may not load without the value.
    result.to_check.extend(path for path in _files(home, "campaigns") if file_holds(path, contacts))
    return result


def _erase(path: Path, contacts: Blocklist, *, disposable: bool) -> bool:
    if is_database(path):
        return erase_in_database(path, contacts, whole_rows=disposable)
    if is_draft(path) and not disposable:
        # With the lock held, it can only be what a killed export or erasure left.
        remove(path)
        return False
    if not file_holds(path, contacts):
        return False
    if disposable:
        remove(path)
    else:
        erase_in_file(path, contacts)
    return True


def _files(home: Home, *folders: str) -> Iterator[Path]:
    for folder in folders:
        for path in sorted((home.root / folder).rglob("*")):
            if path.is_file() and not path.is_symlink() and not is_companion(path):
                yield path
