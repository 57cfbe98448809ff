"""Export files: writing one with its sources' credits, and those that each run leaves."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from filelock import FileLock

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.errors import InputError, StoreError, os_errors
from scrape_assets.core.files import await_release, remove, replacing
from scrape_assets.core.home import Home
from scrape_assets.pipeline.exports.plain_formats import PLAIN_WRITERS
from scrape_assets.pipeline.exports.sheet import Sheet
from scrape_assets.pipeline.exports.xlsx_summary import Summary
from scrape_assets.pipeline.run import RunContext

# The credit that each licence asks for, keyed by a lower-case word of its name.
_NOTICES = {
    "odbl": (
        "© OpenStreetMap contributors. Available under the Open Database License (ODbL):"
        " https://www.openstreetmap.org/copyright. A database derived from it that you give to"
        " others must carry this credit and the same licence."
    ),
    "cdla": (
        "Places from the Overture Maps Foundation (https://overturemaps.org), under"
        " CDLA-Permissive-2.0. Give others the licence's text with the data:"
        " https://cdla.dev/permissive-2-0/."
    ),
    "apache": (
        "Places © Foursquare Labs, Inc., under Apache-2.0:"
        " https://www.apache.org/licenses/LICENSE-2.0. Changed by normalising and merging. Pass on"
        " the licence and Foursquare's notice: https://opensource.foursquare.com/places-notice-txt/."
    ),
    "cc0": "Places dedicated to the public domain under CC0-1.0; no credit is required.",
    "google": (
        "Places from Google Maps. Google's terms restrict storing and sharing them:"
        " https://cloud.google.com/maps-platform/terms."
    ),
}


def format_of(path: Path) -> Format:
    ending = path.suffix.lower().removeprefix(".").replace("ndjson", "jsonl")
    if ending not in tuple(Format):
        endings = ", ".join(f".{each}" for each in Format)
        raise InputError(f"cannot tell a format from the name {path.name!r}: end it in {endings}")
    return Format(ending)


Recorder = Callable[[dict[str, object]], AbstractContextManager[object]]
"""Given a row of lead_exports, a block that stores it if the file is put in place within it."""


def write_export(
    path: Path,
    sheet: Sheet,
    summary: Summary | None = None,
    attribution: Sequence[str] = (),
    recorder: Recorder = nullcontext,
) -> dict[str, object]:
    def write_to(file: BinaryIO) -> None:
        if (file_format := format_of(path)) is Format.XLSX:
            from scrape_assets.pipeline.exports.xlsx import write_xlsx

            write_xlsx(file, sheet, summary, attribution)
        else:
            PLAIN_WRITERS[file_format](file, sheet)

    return place_export(path, sheet.row_count, write_to, attribution, recorder)


def place_export(
    path: Path,
    row_count: int,
    write_to: Callable[[BinaryIO], None],
    attribution: Sequence[str],
    recorder: Recorder,
) -> dict[str, object]:
    """Write the file atomically, with any attribution beside it. Gives its row of lead_exports."""
    record: dict[str, object] = {
        "export_id": str(uuid4()),
        "path": str(path),
        "format": format_of(path).value,
        "row_count": row_count,
        "exported_at": datetime.now(UTC),
    }
    with ExitStack() as recorded, replacing(path) as draft:
        with draft.open("wb") as file:
            write_to(file)
        # Now, so that a file which has to stay keeps its credits.
        await_release(path)
        recorded.enter_context(recorder(record))
        if attribution:
            with replacing(attribution_path(path)) as notice:
                notice.write_bytes(
                    "\n\n".join([f"Data in {path.name}", *attribution]).encode() + b"\n"
                )
        else:
            remove(attribution_path(path))
    return record


def attribution(licences: Iterable[str]) -> list[str]:
    notices = []
    for licence in sorted(licences):
        known = [notice for word, notice in _NOTICES.items() if word in licence.lower()]
        notices += known or [f"Holds data under these terms: {licence}."]
    return list(dict.fromkeys(notices))


def attribution_path(export: Path) -> Path:
    return export.with_name(f"{export.name}.attribution.txt")


def run_file(home: Home, slug: str, file_format: Format) -> Path:
    """The file that each run of a campaign replaces."""
    return home.folder("exports", slug) / f"{slug}.{file_format}"


def remove_run_file(home: Home, slug: str, file_format: Format) -> None:
    path = run_file(home, slug, file_format)
    for file in (path, attribution_path(path)):
        with os_errors(StoreError, f"cannot delete {file}"):
            remove(file)


def exports_lock(home: Home) -> FileLock:
    """Held while writing exports or erasing, and taken before the warehouse's lock.

    So no file is written from leads read before an erasure, and no lead is new to two exports.
    """
    return home.lock("exports")


def lock_if_export(home: Home, path: Path) -> AbstractContextManager[object]:
    """Held while reading `path`: Windows would not let a run replace an export that is open."""
    return exports_lock(home) if path.is_relative_to(home.root / "exports") else nullcontext()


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
