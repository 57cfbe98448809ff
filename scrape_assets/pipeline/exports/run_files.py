"""The files that each run leaves in the data folder, of leads and of catalogues alike."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.errors import StoreError
from scrape_assets.pipeline.exports.locations import remove_run_file, run_file
from scrape_assets.pipeline.run import Run


def write_run_files(
    run: Run, formats: Collection[Format], write: Callable[[Path], dict[str, object]]
) -> Iterator[dict[str, object]]:
    """Write each format, giving its row of lead_exports. The caller holds the exports' lock."""
    for file_format in Format:
        path = run_file(run.home, run.campaign.name, file_format)
        try:
            if file_format in formats:
                yield {**write(path), "run_id": run.run_id}
            else:
                # An earlier run's file would pass for this one's.
                remove_run_file(run.home, run.campaign.name, file_format)
        except OSError as error:
            raise StoreError(f"cannot write {path}: {error.strerror}") from error
