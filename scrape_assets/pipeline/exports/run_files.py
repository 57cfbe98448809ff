"""The files that each run leaves in the data folder, and the lock on writing any export."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from filelock import FileLock

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.errors import StoreError, os_errors
from scrape_assets.core.home import Home
from scrape_assets.pipeline.exports.files import attribution_path
from scrape_assets.pipeline.run import RunContext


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


def write_run_files(
    run: RunContext, formats: Collection[Format], write: Callable[[Path], dict[str, object]]
) -> Iterator[dict[str, object]]:
    """Write each format, giving its row of lead_exports. The caller holds the exports' lock."""
    for file_format in Format:
        path = run_file(run.home, run.campaign.name, file_format)
        with os_errors(StoreError, f"cannot write {path}"):
            if file_format in formats:
                yield {**write(path), "run_id": run.run_id}
            else:
                # An earlier run's file would be mistaken for this run's.
                remove_run_file(run.home, run.campaign.name, file_format)
