"""Writes the exports that the user asks for, each together with its entry in the ledger."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
from pydantic import ValidationError

from scrape_assets.core.campaign.exports import ExportRequest, Format, LeadFilter
from scrape_assets.core.campaign.model import Campaign, checked_slug, describe_problems
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.choices import HeldBack, Preset
from scrape_assets.core.errors import InputError, NotFoundError, StoreError, os_errors
from scrape_assets.core.files import remove
from scrape_assets.core.models import Record
from scrape_assets.core.wording import Phrase
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.enrichment.sheet_export import SheetExport, check_sheet_format
from scrape_assets.pipeline.erasure.retention import expire
from scrape_assets.pipeline.exports import ledger
from scrape_assets.pipeline.exports.delivered import delivered_before, successors
from scrape_assets.pipeline.exports.files import attribution_path, exports_lock, format_of
from scrape_assets.pipeline.exports.filters import as_listed, is_shown, wanted_leads
from scrape_assets.pipeline.exports.presets import LAYOUTS
from scrape_assets.pipeline.exports.selection import Facts, LeftOut, choose
from scrape_assets.pipeline.exports.stage import Export, Stock
from scrape_assets.pipeline.listings.files.grid import check_is_sheet
from scrape_assets.pipeline.recipes.catalogue_export import CatalogueExport
from scrape_assets.pipeline.recipes.files import CampaignKind, built_kind
from scrape_assets.service.batches import Batch, batch_of, expire_downloads, find_batch
from scrape_assets.service.export_targets import checked_target, move_batch_aside, move_export
from scrape_assets.service.outdated import outdated_leads
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.published import read_published
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS

# The user's own words, which may name a contact.
_NOT_AUDITED = ("q", "where")


@dataclass(frozen=True, slots=True)
class ExportResult:
    batch: Batch
    row_name: str
    earlier_batch: Path | None
    """Where the batch that had this file's name is now."""
    warnings: list[str]


class ExportPreview(Record):
    matching: int
    """How many leads the filters let through."""
    row_count: int
    """How many of them the file would hold."""
    left_out: dict[str, int]
    """The others, by reason."""


@dataclass(frozen=True)
class _Order:
    """What to record of an export, beside what it turns out to hold."""

    slug: str
    path: Path
    for_download: bool
    options: dict[str, Any] = field(default_factory=dict)
    repeats: str | None = None


def parse_request(fields: Mapping[str, object]) -> ExportRequest:
    try:
        return ExportRequest.model_validate(fields)
    except ValidationError as error:
        raise InputError(describe_problems(error)) from None


def export_campaign(
    warehouse: Warehouse,
    slug: str,
    path: Path,
    request: ExportRequest,
    *,
    where: str | None = None,
    for_download: bool = False,
    own_file: Path | None = None,
) -> ExportResult:
    """Write a campaign's stored leads to `path`. A file `for_download` is not yet delivered.

    `own_file` is the sheet to give back, where the request asks for that and there are several.
    """
    options = request.model_dump(mode="json", exclude_defaults=True)
    options |= {} if where is None else {"where": where}
    order = _Order(checked_slug(slug), checked_target(warehouse.home, path), for_download, options)
    with exports_lock(warehouse.home):
        expire_downloads(warehouse)
        if built_kind(warehouse, slug) == CampaignKind.CATALOGUE:
            if where is not None:
                raise InputError("where is for leads: a catalogue takes only fields and limit")
            return _deliver(warehouse, order, CatalogueExport.of(warehouse, slug, request))
        leads = _stored_leads(warehouse, slug)
        if request.own_sheet:
            campaign = Campaigns(warehouse.home).load(slug)
            return _deliver(
                warehouse, order, SheetExport.of(warehouse, campaign, leads, request, own_file)
            )
        with warehouse.transaction() as session:
            stock = Stock.read(session, slug, leads, request)
        if where is not None:
            wanted = stock.wanted & _satisfying(warehouse, slug, stock.leads, where)
            stock = replace(stock, wanted=wanted)
        before = _exported_before(warehouse, slug, stock.leads, request)
        return _deliver(warehouse, order, Export.of(slug, stock, request, before))


def export_to_data_folder(
    store: Store, slug: str, file_format: Format, request: ExportRequest
) -> ExportResult:
    """For a caller that must not choose the path."""
    store.campaigns.require(checked_slug(slug))
    name = f"{slug}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.{file_format}"
    return export_campaign(
        store.warehouse, slug, store.home.folder("exports", slug) / name, request
    )


def check_own_sheet(warehouse: Warehouse, campaign: Campaign, file: Path, path: Path) -> None:
    """Refuse, before a run, a sheet that could not be given back at `path`."""
    if path.expanduser().resolve() == file:
        raise InputError(f"--to is {file.name} itself: name another file, so that yours stays")
    check_sheet_format(checked_target(warehouse.home, path))
    for source in campaign.sources:
        if isinstance(source, FileSource) and source.file == file:
            check_is_sheet(source, campaign.region)


def export_again(
    warehouse: Warehouse,
    slug: str,
    export_id: str,
    path: Path,
    *,
    for_download: bool = False,
    in_place: bool = False,
) -> ExportResult:
    """Write a batch's leads as they are now, less those that have said no since.

    A file that is mended `in_place` gains no address, which another batch may have delivered.
    """
    path = checked_target(warehouse.home, path)
    with exports_lock(warehouse.home):
        batch = find_batch(warehouse, slug, export_id)
        order = _Order(slug, path, for_download, batch.options, batch.origin)
        asked = parse_request({k: v for k, v in batch.options.items() if k not in _NOT_AUDITED})
        if built_kind(warehouse, slug) == CampaignKind.CATALOGUE:
            return _deliver(warehouse, order, CatalogueExport.of(warehouse, slug, asked))
        leads = _stored_leads(warehouse, slug)
        if asked.own_sheet:
            campaign = Campaigns(warehouse.home).load(slug)
            return _deliver(warehouse, order, SheetExport.of(warehouse, campaign, leads, asked))
        with warehouse.transaction() as session:
            stock = Stock.read(session, slug, leads, LeadFilter(email_kind=asked.email_kind))
            held = ledger.held_by(session, slug, batch.export_id)
            own = ledger.fingerprints(stock.leads)
            heirs = successors(session, slug, own, held)
        include = {*asked.include}
        if in_place:
            sent = heirs.with_columns(held["email_marker"].gather(heirs["entry"]))
            heirs = sent.join(own, on=["lead_id", "email_marker"], how="semi", nulls_equal=True)
        else:
            include |= {*HeldBack} - {HeldBack.NO_SOLICITATION}
        now = heirs["lead_id"]
        request = ExportRequest(
            **asked.model_dump(include={"fields", "preset", "per_person"}),
            include=tuple(include),
            per_location=True,
        )
        wanted = leads["lead_id"].is_in(now.implode())
        export = Export.of(slug, replace(stock, wanted=wanted), request, only_wanted=True)
        if gone := held.height - now.n_unique():
            export.chosen.left_out[LeftOut.GONE] = gone
        return _deliver(warehouse, order, export)


def preview_export(warehouse: Warehouse, slug: str, request: ExportRequest) -> ExportPreview:
    expire_downloads(warehouse)
    with warehouse.transaction() as session:
        stock = Stock.read(session, slug, session.read(DEDUPLICATED_LEADS, slug), request)
    leads = stock.leads
    _, is_suppressed = stock.suppressed.mask(
        leads.select("lead_id", *suppressions.DECIDING_CONTACTS)
    )
    # The same leads as in the list under these filters.
    wanted = stock.wanted
    if is_suppressed.any():
        with warehouse.transaction() as session:
            wanted = wanted_leads(session, slug, as_listed(leads, is_suppressed), request)
    if HeldBack.OLD_SEARCH not in request.include:
        wanted &= is_shown(leads, request)
    facts = Facts(is_suppressed, wanted, _exported_before(warehouse, slug, leads, request))
    chosen = choose(leads, request, facts, only_wanted=True)
    return ExportPreview(
        matching=int(wanted.sum()),
        row_count=len(chosen.positions),
        left_out={why.value: count for why, count in chosen.left_out.items()},
    )


def export_warnings(warehouse: Warehouse, slug: str, batch: Batch) -> list[str]:
    """For a batch that has just been written."""
    outdated = None
    # The file is delivered, so nothing here may fail the export.
    with suppress(StoreError), warehouse.transaction() as session:
        outdated = outdated_leads(session, slug).get(slug)
    behind = [outdated.for_export] if outdated else []
    return [*behind, *_import_warnings(batch)]


def _import_warnings(batch: Batch) -> list[str]:
    preset = batch.options.get("preset")
    layout = LAYOUTS[Preset(str(preset))] if preset else None
    if layout and layout.rows_per_import and batch.row_count > layout.rows_per_import:
        return [
            f"{layout.name} imports {layout.rows_per_import:,} rows at a time: split this file, and"
            f" next time {Phrase.NEW_ONLY_LIMIT} {layout.rows_per_import} until nothing is left."
        ]
    return []


def _deliver(
    warehouse: Warehouse, order: _Order, export: Export | SheetExport | CatalogueExport
) -> ExportResult:
    """Put the file in place within the transaction that records it."""
    slug, path = order.slug, order.path
    if not isinstance(export, CatalogueExport):
        sheet, facts = export.sheet, export.facts
        written = ledger.fingerprints(export.written)
    else:
        sheet, facts = export.sheet(format_of(path)), {}
        written = ledger.fingerprints(DEDUPLICATED_LEADS.frame())
    row: dict[str, Any] = {"options": json.dumps(order.options), "repeats": order.repeats, **facts}
    aside, is_placed = None, False

    @contextmanager
    def recorder(record: dict[str, object]) -> Iterator[None]:
        nonlocal aside, is_placed
        row.update(record, delivered_at=None if order.for_download else record["exported_at"])
        with ledger.recording(warehouse, slug, row, sheet, written) as session:
            session.audit(
                slug,
                "export",
                **{key: row[key] for key in ("export_id", "format", "row_count")},
                left_out=batch_of(row).left_out,
                request={k: v for k, v in order.options.items() if k not in _NOT_AUDITED},
            )
            if not order.for_download:
                is_new_only = not {"new_only", "any_campaign"}.isdisjoint(order.options)
                aside = move_batch_aside(session, path, row["export_id"], is_new_only=is_new_only)
            yield
            is_placed = True

    try:
        with os_errors(InputError, f"cannot write {path}"):
            export.write(path, recorder)
    except BaseException:
        # If the ledger cannot even be read, the file stays: it may count as delivered.
        with suppress(StoreError, OSError):
            if not (is_placed and ledger.is_recorded(warehouse, row["export_id"])):
                for placed in (path, attribution_path(path)) if is_placed else ():
                    remove(placed)
                if aside:
                    move_export(aside, path)
        raise
    is_leads = isinstance(export, Export) and not export.selection.per_person
    row_name = "item" if isinstance(export, CatalogueExport) else "lead" if is_leads else "row"
    batch = batch_of(row)
    result = ExportResult(batch, row_name, aside, export_warnings(warehouse, slug, batch))
    try:
        warehouse.publish()
    except StoreError as error:
        return replace(result, warnings=[*result.warnings, f"The export is done; {error}."])
    return result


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
    is_asked = request.new_only or request.any_campaign
    return delivered_before(warehouse, slug, leads, request) if is_asked else None


def _satisfying(warehouse: Warehouse, slug: str, leads: pl.DataFrame, where: str) -> pl.Series:
    """The condition runs beside the read-only copy, whose other tables it may use."""
    rows = leads.with_columns(pl.col(pl.Datetime).dt.replace_time_zone(None), campaign=pl.lit(slug))
    with read_published(warehouse.home) as session:
        table = session.connection.from_arrow(rows.to_arrow()).set_alias(DEDUPLICATED_LEADS.name)
        try:
            found = table.filter(duckdb.SQLExpression(where)).select("lead_id").pl()
        except duckdb.Error as error:
            raise InputError(f"--where: {error}") from None
    return leads["lead_id"].is_in(found["lead_id"].implode())
