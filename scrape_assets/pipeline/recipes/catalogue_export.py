"""Writes a catalogue's items to files."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self
from uuid import uuid4

import polars as pl

from scrape_assets.core.campaign.exports import ExportOptions, Format, Selection
from scrape_assets.pipeline.exports.files import format_of, write_export
from scrape_assets.pipeline.exports.locations import exports_lock
from scrape_assets.pipeline.exports.run_files import write_run_files
from scrape_assets.pipeline.exports.sheet import Sheet
from scrape_assets.pipeline.recipes.catalogue_sheet import catalogue_sheet
from scrape_assets.pipeline.run import Run
from scrape_assets.suppression.scrubbing import scrub_rows
from scrape_assets.suppression.suppressions import suppressed
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.catalogue import CATALOG_FIELDS, CATALOG_ITEMS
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
        items, blocklist = warehouse.read(CATALOG_ITEMS, slug), suppressed(warehouse)
        fields = warehouse.read(CATALOG_FIELDS, slug).sort("position")
        return cls(
            scrub_rows(items, CATALOG_ITEMS, blocklist) if blocklist else items, fields, selection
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


def export_catalogue(run: Run) -> None:
    """Write the files that each run leaves in the data folder, from the stored partition."""
    slug, options = run.campaign.name, run.campaign.exports
    formats = _USUAL_FORMATS if options.formats == ExportOptions().formats else options.formats
    with exports_lock(run.home):
        export = CatalogueExport.of(run.warehouse, slug, options)
        records = LEAD_EXPORTS.frame(write_run_files(run, formats, export.write))
        with run.warehouse.transaction() as session:
            session.append(LEAD_EXPORTS, slug, records)
