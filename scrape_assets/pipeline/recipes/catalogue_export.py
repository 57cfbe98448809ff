"""Writes a catalogue's items to files, with a typed column for each field."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import polars as pl

from scrape_assets.core.campaign.exports import ExportOptions, Format, Selection
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.exports.files import (
    Recorder,
    exports_lock,
    format_of,
    write_export,
    write_run_files,
)
from scrape_assets.pipeline.exports.sheet import Sheet, known_fields, printable
from scrape_assets.pipeline.recipes.rules import FieldType
from scrape_assets.pipeline.run import RunContext
from scrape_assets.suppression.scrubbing import scrub_rows
from scrape_assets.suppression.suppressions import suppressed
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_FIELDS, CATALOGUE_ITEMS
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS

_USUAL_FORMATS = (Format.JSON, Format.CSV, Format.PARQUET)
_BATCH_ROWS = 500
_APPLICABLE = {"fields", "limit", "formats"}
_TYPES: dict[str, tuple[type, pl.DataType]] = {
    FieldType.INTEGER: (int, pl.Int64()),
    FieldType.NUMBER: (float, pl.Float64()),
    FieldType.PRICE: (float, pl.Float64()),
    FieldType.BOOLEAN: (bool, pl.Boolean()),
}


@dataclass(frozen=True, slots=True)
class CatalogueExport:
    """The stored items, less any suppressed contact."""

    items: pl.DataFrame
    fields: pl.DataFrame
    """Rows of catalog_fields."""
    selection: Selection

    @classmethod
    def of(cls, warehouse: Warehouse, slug: str, selection: Selection) -> Self:
        items = warehouse.read(CATALOGUE_ITEMS, slug)
        fields = warehouse.read(CATALOGUE_FIELDS, slug).sort("position")
        return cls(
            scrub_rows(items, CATALOGUE_ITEMS, suppressed(warehouse, slug)), fields, selection
        )

    def sheet(self, file_format: Format) -> Sheet:
        """Texts keep their line breaks, except in a workbook."""
        if given := sorted(self.selection.model_dump(exclude_defaults=True).keys() - _APPLICABLE):
            raise InputError(f"{given[0]} is for leads: a catalogue takes only fields and limit")
        declared = self.fields["name", "type", "many"].iter_rows()
        kinds = {name: (kind, many) for name, kind, many in declared}
        available = ["item_id", *kinds, "url", "fetched_at"]
        wanted = self.selection.fields
        headers = known_fields(wanted, available) if wanted else available
        items = self.items.head(self.selection.limit) if self.selection.limit else self.items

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
                yield printable(frame) if file_format == Format.XLSX else frame

        nested = tuple(
            name for name in headers if name in kinds and kinds[name][0] == FieldType.JSON
        )
        return Sheet(headers, items.height, batches, json_columns=nested)

    def write(self, path: Path, recorder: Recorder = nullcontext) -> dict[str, object]:
        return write_export(path, self.sheet(format_of(path)), recorder=recorder)


def export_catalogue(run: RunContext) -> None:
    """Write the files that each run leaves in the data folder, from the stored partition."""
    slug, options = run.campaign.name, run.campaign.exports
    formats = _USUAL_FORMATS if options.formats == ExportOptions().formats else options.formats
    with exports_lock(run.home):
        export = CatalogueExport.of(run.warehouse, slug, options)
        records = LEAD_EXPORTS.frame(write_run_files(run, formats, export.write))
        with run.warehouse.transaction() as session:
            session.append(LEAD_EXPORTS, slug, records)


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
