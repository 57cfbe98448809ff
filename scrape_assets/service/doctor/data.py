"""Checks of the data folder and of what it stores."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.core.home import FORMAT_VERSION, FULL_DISK_BYTES, Home
from scrape_assets.core.settings import ENV_PREFIX, Settings
from scrape_assets.operations.inspection import damaged_databases, format_version
from scrape_assets.operations.upgrade import folder_version
from scrape_assets.service.campaigns import check_sources
from scrape_assets.service.doctor.finding import Finding
from scrape_assets.service.system import LOW_DISK_BYTES

_RESTORE = "Restore a backup: see docs/backup.md."
# By the folder that a damaged file is in.
_COST_OF_DELETING = {
    "crawl": "its sites are fetched again",
    "cache": "it is only a cache",
    "state": "run history, pauses, queues, alerts and request counts are lost",
    "dagster": "only Dagster's history is lost",
}


def check_data(settings: Settings) -> Iterator[Finding]:
    home = Home(settings.home)
    yield _check_folder(home.root)
    if not _is_writable(home.root):
        return
    try:
        folder_version(home)
    except ScrapeAssetsError as error:
        yield Finding.broken(
            "format", str(error), "No command can open the data folder until then."
        )
    yield from _check_warehouse(home)
    for path in damaged_databases(home):
        cost = _COST_OF_DELETING[path.relative_to(home.root).parts[0]]
        remedy = f"Stop all runs and `ui`, then delete it: {cost}."
        yield Finding.broken("store", f"{path} is damaged", remedy)
    yield from _check_campaigns(settings)


def _is_writable(folder: Path) -> bool:
    try:
        with TemporaryFile(dir=folder):
            return True
    except OSError:
        return False


def _check_folder(root: Path) -> Finding:
    existing = next(path for path in (root, *root.parents) if os.path.exists(path))  # noqa: PTH110
    elsewhere = f"set {ENV_PREFIX}HOME to another folder"
    free = shutil.disk_usage(existing).free
    room = f"{root}, {free / 1e9:,.1f} GB free"
    if free < FULL_DISK_BYTES:
        return Finding.broken("data folder", f"{root}: the disk is full", "Free some space.")
    if not _is_writable(existing):
        remedy = f"Make it a folder that this user owns, or {elsewhere}."
        return Finding.broken("data folder", f"cannot write in {existing}", remedy)
    if free < LOW_DISK_BYTES:
        return Finding.warning("data folder", room, f"Free some space, or {elsewhere}.")
    return Finding.ok("data folder", room if existing == root else f"{room}; a run will create it")


def _check_warehouse(home: Home) -> Iterator[Finding]:
    for subject, path, remedy in (
        (
            "warehouse",
            home.warehouse,
            f"Close any program that has it open. If none has: {_RESTORE}",
        ),
        ("published copy", home.published, "Delete it: the next command publishes it again."),
    ):
        if not path.exists():
            continue
        try:
            found = format_version(home, path)
        except ScrapeAssetsError as error:
            yield Finding.broken(subject, str(error), remedy)
            continue
        if found > FORMAT_VERSION:
            detail = f"format version {found}, but this release reads up to {FORMAT_VERSION}"
            yield Finding.broken(subject, detail, "Upgrade scrape-assets.")
        else:
            due = ", which the next command upgrades" if found < FORMAT_VERSION else ""
            yield Finding.ok(subject, f"format version {found}{due}")


def _check_campaigns(settings: Settings) -> Iterator[Finding]:
    campaigns = Campaigns(Home(settings.home))
    names, sound = campaigns.names(), 0
    for slug in names:
        try:
            check_sources(settings, campaigns.load(slug))
            sound += 1
        except InputError as error:
            remedy = f"Mend that, or edit {campaigns.path(slug)}."
            yield Finding.broken(f"campaign {slug}", str(error), remedy)
    if sound:
        yield Finding.ok("campaigns", f"{sound:,} of {len(names):,} can run")
