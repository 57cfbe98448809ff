"""The layout of the data folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from scrape_assets.core.errors import BusyError, InputError, StoreError, os_errors

FORMAT_VERSION = 2
"""The version of everything in the folder. Raise it with any change to a released format."""
FULL_DISK_BYTES = 5_000_000


def check_readable(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{path} has format version {version}, but this release reads up to {FORMAT_VERSION}:"
            " upgrade scrape-assets"
        )


@dataclass(frozen=True, slots=True)
class Home:
    root: Path

    @property
    def format_file(self) -> Path:
        """Holds the folder's format version."""
        return self.root / "format"

    @property
    def published(self) -> Path:
        """The read-only copy of the warehouse that users query."""
        return self.root / "leads.duckdb"

    @property
    def warehouse(self) -> Path:
        """The private file that runs write."""
        return self.root / "warehouse" / "warehouse.duckdb"

    @property
    def backup_snapshot(self) -> Path:
        """The database that a backup is reading, while it holds the lock `backup`."""
        return self.warehouse.with_name("backup.snapshot")

    @property
    def publishing_due(self) -> Path:
        """Is there while the published copy is behind because a program held it."""
        return self.warehouse.with_name("publishing-due")

    def folder(self, *parts: str) -> Path:
        """A folder under the root, created if missing and closed to other users."""
        path = self.root.joinpath(*parts)
        with os_errors(StoreError, f"cannot use the data folder {path}"):
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.root.stat().st_mode & 0o077:
                self.root.chmod(0o700)
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    @contextmanager
    def explaining_full_disk(self) -> Iterator[None]:
        """Name the real cause, since each library fails in its own way when it cannot write."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            if self.root.is_dir() and shutil.disk_usage(self.root).free < FULL_DISK_BYTES:
                raise StoreError(
                    f"the disk that holds {self.root} is full: free some space, and run again"
                ) from error
            raise

    def lock(self, name: str) -> FileLock:
        """A lock that one thread may take again, and that the system frees if its holder dies."""
        return FileLock(self.folder("locks") / f"{name}.lock", is_singleton=True)

    @contextmanager
    def exclusive_lock(self, name: str, refusal: str) -> Iterator[None]:
        """Hold a lock, or raise BusyError with `refusal` if another process does."""
        lock = self.lock(name)
        try:
            # Asking whether a lock is held takes it for an instant, so wait that out.
            lock.acquire(timeout=1)
        except Timeout:
            raise BusyError(refusal) from None
        try:
            yield
        finally:
            lock.release()

    def is_locked(self, name: str) -> bool:
        lock = self.lock(name)
        if lock.is_locked:
            return True
        try:
            with lock.acquire(timeout=0.02, poll_interval=0.005):
                return False
        except Timeout:
            return True
