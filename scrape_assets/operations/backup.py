"""A data folder as one archive: a gzipped tar of its files, after a manifest.

With a passphrase, nothing that is not encrypted is written outside the data folder.
"""

import gzip
import io
import json
import os
import shutil
import sqlite3
import tarfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from scrape_assets.core.errors import InputError, StoreError, os_errors
from scrape_assets.core.files import move, remove, remove_folder, replacing
from scrape_assets.core.home import FORMAT_VERSION, Home
from scrape_assets.core.sqlite import DamagedFileError, connect
from scrape_assets.operations.encryption import decrypt, encrypt
from scrape_assets.operations.relocation import relocate
from scrape_assets.operations.upgrade import upgrade
from scrape_assets.pipeline.erasure.in_sqlite import is_companion, is_database
from scrape_assets.pipeline.exports.files import lock_if_export
from scrape_assets.warehouse.database import Warehouse

_MANIFEST = "backup.json"
_DRAFT_PREFIX = ".restoring-"
# What an empty volume has, and what a command leaves that opened no store.
_NO_DATA = ("format", "locks", "lost+found")
# The bulk, stored pages, is compressed already.
_GZIP_LEVEL = 1


@dataclass(frozen=True)
class Backup:
    made_at: datetime
    file_count: int
    damaged: list[Path] = field(default_factory=list)
    """Files that were left out."""


def write_backup(home: Home, path: Path, passphrase: str | None) -> Backup:
    """Write the archive, whole or not at all, while runs go on."""
    if not home.warehouse.exists():
        raise InputError(f"{home.root} holds no data to back up: check SCRAPE_ASSETS_HOME")
    if path.resolve().is_relative_to(home.root.resolve()):
        raise InputError(f"{path} is in the data folder: keep a backup somewhere else")
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        raise InputError(f"{path} must name a regular file in a folder that exists")
    with (
        os_errors(StoreError, f"cannot write the backup {path}"),
        home.lock("backup"),
        replacing(path, mode=0o600) as draft,
        _writing(draft, home, passphrase) as file,
        tarfile.open(fileobj=file, mode="w:gz", compresslevel=_GZIP_LEVEL) as archive,
    ):
        try:
            return _fill(archive, home)
        finally:
            remove(home.backup_snapshot)


@contextmanager
def _writing(path: Path, home: Home, passphrase: str | None) -> Iterator[IO[bytes]]:
    with TemporaryFile(dir=home.root) if passphrase else path.open("wb") as file:
        yield file
        if passphrase:
            file.seek(0)
            encrypt(file, path, passphrase)


@contextmanager
def _reading(path: Path, home: Home, passphrase: str | None) -> Iterator[IO[bytes]]:
    with TemporaryFile(dir=home.root) if passphrase else path.open("rb") as file:
        if passphrase:
            decrypt(path, file, passphrase)
            file.seek(0)
        yield file


def _fill(archive: tarfile.TarFile, home: Home) -> Backup:
    made_at, damaged, snapshot = datetime.now(UTC), [], home.backup_snapshot
    roots = sorted({str(home.root), str(home.root.resolve())})
    manifest = json.dumps(
        {"format": FORMAT_VERSION, "made_at": made_at.isoformat(), "roots": roots}
    )
    entry = tarfile.TarInfo(_MANIFEST)
    entry.size, entry.mtime = len(manifest), made_at.timestamp()
    archive.addfile(entry, io.BytesIO(manifest.encode()))
    # First, so that all else is at least as new: an erasure that it calls complete is complete.
    warehouse = Warehouse(home)
    warehouse.copy_to(snapshot)
    _add(archive, snapshot, warehouse.path.relative_to(home.root))
    for path in kept_files(home):
        name = path.relative_to(home.root)
        try:
            # Runs delete and replace files meanwhile.
            with lock_if_export(home, path), suppress(FileNotFoundError):
                _add(archive, _copy(path, snapshot) if is_our_database(name) else path, name)
        except DamagedFileError:
            damaged.append(path)
    return Backup(made_at, len(archive.getmembers()) - 1, damaged)


def _copy(database: Path, snapshot: Path) -> Path:
    """The database as of one moment, with what is still in its log."""
    remove(snapshot)
    snapshot.touch()
    with connect(database) as source, closing(sqlite3.connect(snapshot)) as target:
        source.backup(target)
    return snapshot


def _add(archive: tarfile.TarFile, path: Path, name: Path) -> None:
    with path.open("rb") as file:
        entry, status = tarfile.TarInfo(name.as_posix()), os.fstat(file.fileno())
        entry.size, entry.mtime, entry.mode = status.st_size, int(status.st_mtime), 0o600
        archive.addfile(entry, file)


def restore_backup(path: Path, home: Home, passphrase: str | None) -> Backup:
    """Unpack the archive as the data folder `home`, which must hold nothing yet."""
    with home.exclusive_lock("restore", "another restore into this data folder is running"):
        names = (entry.name for entry in home.root.iterdir())
        if any(name not in _NO_DATA and not name.startswith(_DRAFT_PREFIX) for name in names):
            raise InputError(
                f"{home.root} is not empty: move it aside, or point SCRAPE_ASSETS_HOME elsewhere"
            )
        with os_errors(StoreError, f"cannot restore into {home.root}"):
            for leftover in home.root.glob(f"{_DRAFT_PREFIX}*"):
                remove_folder(leftover)
            with TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=home.root) as scratch:
                draft = Home(Path(scratch))
                with _reading(path, draft, passphrase) as file:
                    backup, roots = _unpack(file, path, draft.root)
                upgrade(draft)
                relocate(draft, roots, home.root.resolve())
                Warehouse(draft).publish()
                for entry in draft.root.iterdir():
                    if entry.name != "locks":
                        move(entry, home.root / entry.name)
    return backup


def _unpack(archive: IO[bytes], path: Path, folder: Path) -> tuple[Backup, list[Path]]:
    try:
        with closing(_files_in(archive)) as files:
            name, _, content = next(files)
            manifest = json.load(content) if name == PurePosixPath(_MANIFEST) else {}
            if manifest["format"] > FORMAT_VERSION:
                raise StoreError(f"{path} was written by a newer scrape-assets: upgrade this one")
            made_at, count = datetime.fromisoformat(manifest["made_at"]), 0
            for name, changed_at, content in files:
                target = folder / name
                target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                target.touch(mode=0o600)
                with target.open("wb") as file:
                    shutil.copyfileobj(content, file)
                os.utime(target, (changed_at, changed_at))
                count += 1
        return Backup(made_at, count), [Path(root) for root in manifest["roots"]]
    except (
        *(tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError),
        *(StopIteration, KeyError, TypeError, ValueError),
    ):
        raise InputError(f"{path} is not a scrape-assets backup, or is damaged") from None


def _files_in(file: IO[bytes]) -> Generator[tuple[PurePosixPath, float, IO[bytes]], None, None]:
    with gzip.open(file) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            name = PurePosixPath(entry.name)
            # On Windows, a backslash or a drive would lead out of the folder.
            here = PureWindowsPath(entry.name)
            is_inside = not (here.anchor or ".." in here.parts or "\\" in entry.name)
            if not (is_inside and entry.isfile() and (content := archive.extractfile(entry))):
                raise tarfile.TarError
            yield name, entry.mtime, content
        # The checksum is at the very end, past what tar reads.
        stream.read()


# Named one by one, since the folder may also hold the user's own files. Verdicts are a cache, but
# an offline run has no other way to them.
_KEPT = (
    *("campaigns", "uploads", "exports", "crawl/pages", "cache/verdicts.sqlite"),
    *("format", "state", "dagster", "logs", "token"),
)


def kept_files(home: Home) -> Iterator[Path]:
    """All but the warehouse, caches, locks, databases' logs and drafts."""
    for name in _KEPT:
        top = home.root / name
        for path in (top, *sorted(top.rglob("*"))):
            if path.is_file() and not path.name.startswith(".") and not is_companion(path):
                yield path


def is_our_database(name: Path) -> bool:
    """Whether a path, relative to the data folder, is a SQLite file that runs write."""
    return is_database(name) and name.parts[0] not in ("uploads", "exports")
