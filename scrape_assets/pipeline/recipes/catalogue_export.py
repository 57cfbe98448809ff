"""Writes a catalogue's items to files, with a typed column for each field."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import polars as pl

from scrape_assets.core.campaign.exports import ExportOptions, Format, Selection
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.exports.files import format_of, write_export
from scrape_assets.pipeline.exports.run_files import exports_lock, write_run_files
from scrape_assets.pipeline.exports.sheet import Sheet, known_fields, printable
from scrape_assets.pipeline.recipes.rules import FieldType
from scrape_assets.pipeline.run import RunContext
from scrape_assets.suppression.scrubbing import scrub_rows
from scrape_assets.suppression.suppressions import suppressed
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_FIELDS, CATALOGUE_ITEMS
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS

_USUAL_FORMATS = (Format.JSON, Format.CSV, Format.PARQUET)


@dataclass(frozen=True, slots=True)
class CatalogueExport:
    """The stored items, less any suppressed contact."""

    items: pl.DataFrame
    fields: pl.DataFrame
    selection: Selection

    @classmethod
    def of(cls, warehouse: Warehouse, slug: str, selection: Selection) -> Self:
        items, blocklist = warehouse.read(CATALOGUE_ITEMS, slug), suppressed(warehouse)
        fields = warehouse.read(CATALOGUE_FIELDS, slug).sort("position")
        return cls(
            scrub_rows(items, CATALOGUE_ITEMS, blocklist) if blocklist else items, fields, selection
        )

    def sheet(self, file_format: Format) -> Sheet:
        is_workbook = file_format == Format.XLSX
        return catalogue_sheet(self.items, self.fields, self.selection, is_one_line=is_workbook)

    def write(self, path: Path) -> dict[str, object]:
        """Write the file, and return its row of lead_exports."""
        file_format = format_of(path)
        sheet = self.sheet(file_format)
        write_export(path, sheet)
        return {
            "export_id": str(uuid4()),
            "path": str(path),
            "format": file_format.value,
            "row_count": sheet.row_count,
            "exported_at": datetime.now(UTC),
        }


def export_catalogue(run: RunContext) -> None:
    """Write the files that each run leaves in the data folder, from the stored partition."""
    slug, options = run.campaign.name, run.campaign.exports
    formats = _USUAL_FORMATS if options.formats == ExportOptions().formats else options.formats
    with exports_lock(run.home):
        export = CatalogueExport.of(run.warehouse, slug, options)
        records = LEAD_EXPORTS.frame(write_run_files(run, formats, export.write))
        with run.warehouse.transaction() as session:
            session.append(LEAD_EXPORTS, slug, records)


_BATCH_ROWS = 500
_APPLICABLE = {"fields", "limit", "formats"}
_TYPES: dict[str, tuple[type, pl.DataType]] = {
    FieldType.INTEGER: (int, pl.Int64()),
    FieldType.NUMBER: (float, pl.Float64()),
    FieldType.PRICE: (float, pl.Float64()),
    FieldType.BOOLEAN: (bool, pl.Boolean()),
}


def check_selection(selection: Selection) -> None:
    if given := sorted(selection.model_dump(exclude_defaults=True).keys() - _APPLICABLE):
        raise InputError(f"{given[0]} is for leads: a catalogue takes only fields and limit")


def catalogue_sheet(
    items: pl.DataFrame, fields: pl.DataFrame, selection: Selection, *, is_one_line: bool = False
) -> Sheet:
    """`fields` are rows of catalog_fields. Texts keep their line breaks, unless `is_one_line`."""
    check_selection(selection)
    kinds = {name: (kind, many) for name, kind, many in fields["name", "type", "many"].iter_rows()}
    available = ["item_id", *kinds, "url", "fetched_at"]
    headers = known_fields(selection.fields, available) if selection.fields else available
    items = items.head(selection.limit) if selection.limit else items

    def batches() -> Iterator[pl.DataFrame]:
        for offset in range(0, max(items.height, 1), _BATCH_ROWS):
            rows = items.slice(offset, _BATCH_ROWS)
            data = [json.loads(text) for text in rows["data"]]
            frame = pl.DataFrame(
                _column(name, [each.get(name) for each in data], *kinds[name])
                if name in kinds
                else rows[name]
                for name in headers
            )
            yield printable(frame) if is_one_line else frame

    nested = tuple(name for name in headers if name in kinds and kinds[name][0] == FieldType.JSON)
    return Sheet(headers, items.height, batches, json_columns=nested)


def _column(name: str, values: list[Any], kind: str, many: bool) -> pl.Series:
    if kind == FieldType.JSON:
        texts = [None if each is None else json.dumps(each, ensure_ascii=False) for each in values]
        return pl.Series(name, texts, pl.String)
    python_type, dtype = _TYPES.get(kind, (str, pl.String()))

    def fitted(value: Any) -> Any:
        """An item read by an earlier version of the recipe may have another type."""
        if type(value) is python_type or value is None:
            return value
        if python_type is str:
            return json.dumps(value, ensure_ascii=False)
        return float(value) if python_type is float and type(value) is int else None

    if not many:
        return pl.Series(name, [fitted(each) for each in values], dtype)
    lists = (each if isinstance(each, list) else [] if each is None else [each] for each in values)
    return pl.Series(name, [[fitted(item) for item in each] for each in lists], pl.List(dtype))
