"""Writes an export atomically, in its extension's format, with the credits for its sources."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.errors import InputError
from scrape_assets.core.files import replacing
from scrape_assets.pipeline.exports.plain_formats import (
    write_csv,
    write_json,
    write_json_lines,
    write_parquet,
)
from scrape_assets.pipeline.exports.sheet import Sheet
from scrape_assets.pipeline.exports.summary import Summary

_PLAIN_WRITERS = {
    Format.CSV: write_csv,
    Format.JSON: write_json,
    Format.JSONL: write_json_lines,
    Format.PARQUET: write_parquet,
}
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


def write_export(
    path: Path, sheet: Sheet, summary: Summary | None = None, attribution: Sequence[str] = ()
) -> None:
    """Write the file, and beside it the attribution if there is any."""
    file_format = format_of(path)
    with replacing(path) as draft, draft.open("wb") as file:
        if file_format is Format.XLSX:
            from scrape_assets.pipeline.exports.xlsx import write_xlsx

            write_xlsx(file, sheet, summary, attribution)
        else:
            _PLAIN_WRITERS[file_format](file, sheet)
        if attribution:
            with replacing(attribution_path(path)) as notice:
                notice.write_bytes(
                    "\n\n".join([f"Data in {path.name}", *attribution]).encode() + b"\n"
                )
    if not attribution:
        attribution_path(path).unlink(missing_ok=True)


def attribution(licences: Iterable[str]) -> list[str]:
    notices = []
    for licence in sorted(licences):
        known = [notice for word, notice in _NOTICES.items() if word in licence.lower()]
        notices += known or [f"Holds data under these terms: {licence}."]
    return list(dict.fromkeys(notices))


def attribution_path(export: Path) -> Path:
    return export.with_name(f"{export.name}.attribution.txt")
