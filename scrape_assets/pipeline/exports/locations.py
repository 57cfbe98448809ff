"""Where exports live in the data folder, and whose turn it is to write them."""

from pathlib import Path

from filelock import FileLock

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.home import Home
from scrape_assets.pipeline.exports.attribution import attribution_path


def run_file(home: Home, slug: str, file_format: Format) -> Path:
    """The file that each run of a campaign replaces."""
    return home.folder("exports", slug) / f"{slug}.{file_format}"


def remove_run_file(home: Home, slug: str, file_format: Format) -> None:
    path = run_file(home, slug, file_format)
    attribution_path(path).unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def exports_lock(home: Home) -> FileLock:
    """Held while writing exports or erasing, and taken before the warehouse's lock.

    So no file is written from leads read before an erasure, and no lead is new to two exports.
    """
    return home.lock("exports")
