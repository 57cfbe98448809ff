"""Writes an export file atomically, in the format that its extension names."""

from collections.abc import Sequence
from pathlib import Path

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.errors import InputError
from scrape_assets.core.files import replacing
from scrape_assets.pipeline.exports.attribution import attribution_path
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
