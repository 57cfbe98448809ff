"""Exports that the user asks for."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from pydantic import ValidationError

from scrape_assets.core.campaign.exports import ExportRequest
from scrape_assets.core.campaign.model import checked_slug, describe_problems
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, NotFoundError, os_errors
from scrape_assets.pipeline.erasure.retention import expire
from scrape_assets.pipeline.exports import history
from scrape_assets.pipeline.exports.files import attribution_path, exports_lock, format_of
from scrape_assets.pipeline.exports.history import fingerprints, seen_before
from scrape_assets.pipeline.exports.presets import LAYOUTS
from scrape_assets.pipeline.exports.selection import LeftOut
from scrape_assets.pipeline.exports.stage import Export
from scrape_assets.pipeline.matching.matcher import match_across
from scrape_assets.pipeline.recipes.catalogue_export import CatalogueExport
from scrape_assets.pipeline.recipes.files import CampaignKind, built_kind
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.exports import EXPORTED_LEADS
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS


@dataclass(frozen=True, slots=True)
class ExportResult:
    export_id: str
    path: Path
    row_count: int
    left_out: dict[LeftOut, int]
    attribution: Path | None
    warnings: list[str]
    row_name: str = "lead"


def parse_request(fields: Mapping[str, object]) -> ExportRequest:
    try:
        return ExportRequest.model_validate(fields)
    except ValidationError as error:
        raise InputError(describe_problems(error)) from None


def export_campaign(
    warehouse: Warehouse, slug: str, path: Path, request: ExportRequest
) -> ExportResult:
    """Write a campaign's stored leads to `path`, and remember that the user has them."""
    path = _checked_target(warehouse, checked_slug(slug), path)
    is_catalogue = built_kind(warehouse, slug) == CampaignKind.CATALOGUE
    with exports_lock(warehouse.home):
        result = (_export_items if is_catalogue else _export_leads)(warehouse, slug, path, request)
    warehouse.publish()
    return result


def _export_leads(
    warehouse: Warehouse, slug: str, path: Path, request: ExportRequest
) -> ExportResult:
    leads = _stored_leads(warehouse, slug)
    before = _exported_before(warehouse, slug, leads, request)
    export = Export.of(slug, leads, request, suppressions.for_export(warehouse, slug), before)
    # The file comes first: a kill between the two repeats leads, and never loses them.
    with os_errors(InputError, f"cannot write {path}"):
        record = export.write(path)
    sheet, left_out = export.sheet, export.chosen.left_out
    written = fingerprints(export.leads[export.chosen.positions])
    asked = request.model_dump(mode="json", exclude_defaults=True)
    history.record_export(warehouse, slug, record, sheet, written, left_out=left_out, request=asked)
    return ExportResult(
        export_id=str(record["export_id"]),
        path=path,
        row_count=sheet.row_count,
        left_out=left_out,
        attribution=attribution_path(path) if export.attribution else None,
        warnings=_warnings(export),
    )


def _export_items(
    warehouse: Warehouse, slug: str, path: Path, request: ExportRequest
) -> ExportResult:
    export = CatalogueExport.of(warehouse, slug, request)
    sheet = export.sheet(format_of(path))
    with os_errors(InputError, f"cannot write {path}"):
        record = export.write(path)
    history.record_export(warehouse, slug, record, sheet, EXPORTED_LEADS.frame())
    return ExportResult(str(record["export_id"]), path, sheet.row_count, {}, None, [], "item")


def _checked_target(warehouse: Warehouse, slug: str, path: Path) -> Path:
    format_of(path)
    try:
        path = path.expanduser().resolve()
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error
    campaigns = Campaigns(warehouse.home)
    sources = campaigns.load(slug).sources if campaigns.exists(slug) else ()
    if any(hasattr(source, "file") and source.file.resolve() == path for source in sources):
        raise InputError(f"{path} is the input of {slug}: export to another file")
    return path


def _stored_leads(warehouse: Warehouse, slug: str) -> pl.DataFrame:
    campaigns = Campaigns(warehouse.home)
    # A run has just done this, and its stages must not lose rows halfway.
    if not campaigns.is_running(slug):
        expire(warehouse, slug)
    leads = warehouse.read(DEDUPLICATED_LEADS, slug)
    built = "SELECT 1 FROM partition_builds WHERE campaign = ? AND asset = ?"
    if leads.is_empty() and warehouse.query(built, [slug, DEDUPLICATED_LEADS.name]).is_empty():
        if campaigns.exists(slug):
            raise InputError(f"{slug} has no leads yet: run it first")
        raise NotFoundError(f"there is no campaign named {slug!r}")
    return leads


def _exported_before(
    warehouse: Warehouse, slug: str, leads: pl.DataFrame, request: ExportRequest
) -> pl.Series | None:
    if not (request.new_only or request.any_campaign):
        return None
    here = history.exported_fingerprints(warehouse, slug, others=False)
    if not request.any_campaign:
        return seen_before(leads, here, here.clear(), per_location=request.per_location)
    elsewhere = history.exported_fingerprints(warehouse, slug, others=True)
    seen = seen_before(leads, here, elsewhere, per_location=request.per_location)
    # Another source spells the same business its own way.
    others = history.leads_exported_elsewhere(warehouse, slug)
    return seen if others.is_empty() else seen | match_across(leads, others).is_not_null()


def _warnings(export: Export) -> list[str]:
    layout = LAYOUTS[export.selection.preset] if export.selection.preset else None
    if layout and layout.rows_per_import and export.sheet.row_count > layout.rows_per_import:
        return [
            f"{layout.name} imports {layout.rows_per_import:,} rows at a time: split this file, and"
            f" next time repeat --new-only --limit {layout.rows_per_import} until nothing is left."
        ]
    return []
