"""The exports that the user asked for, as batches that can be listed and undone."""

import json
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.errors import ConflictError, InputError, NotFoundError
from scrape_assets.core.models import Record
from scrape_assets.operations.export_jobs import ExportJobs
from scrape_assets.pipeline.exports import ledger
from scrape_assets.pipeline.exports.files import exports_lock
from scrape_assets.warehouse.database import Session, Warehouse

_BATCHES = "FROM lead_exports WHERE campaign = ? AND run_id IS NULL ORDER BY exported_at DESC"


class BatchStatus(StrEnum):
    DELIVERED = "delivered"
    WAITING = "waiting"
    """For its download. If its file expires first, it is undone."""
    UNDONE = "undone"


class Batch(Record):
    export_id: str
    status: BatchStatus
    path: Path
    format: Format
    row_count: int
    options: dict[str, JsonValue]
    """Those that differ from their defaults."""
    left_out: dict[str, int]
    """How many leads stayed out, by reason."""
    repeats: str | None
    """The batch whose leads it holds again."""
    exported_at: datetime

    @property
    def origin(self) -> str:
        return self.repeats or self.export_id


def batch_of(row: dict[str, Any]) -> Batch:
    """From a row of lead_exports."""
    status = BatchStatus.DELIVERED if row["delivered_at"] else BatchStatus.WAITING
    return Batch(
        **row | {name: json.loads(row.get(name) or "{}") for name in ("options", "left_out")},
        status=BatchStatus.UNDONE if row.get("undone_at") else status,
    )


def stored_batches(session: Session, slug: str) -> list[Batch]:
    """Newest first."""
    return [batch_of(row) for row in session.query(_BATCHES, [slug]).to_dicts()]


def list_batches(warehouse: Warehouse, slug: str) -> list[Batch]:
    expire_downloads(warehouse)
    with warehouse.transaction() as session:
        return stored_batches(session, slug)


def expire_downloads(warehouse: Warehouse) -> None:
    ExportJobs(warehouse.home).remove_old()
    with warehouse.transaction() as session:
        ledger.release_unfetched(session)


def find_batch(warehouse: Warehouse, slug: str, export_id: str) -> Batch:
    """The batch with this id, or the only one whose id starts so."""
    batches = list_batches(warehouse, slug)
    found = [batch for batch in batches if export_id and batch.export_id.startswith(export_id)]
    if not found:
        raise NotFoundError(f"campaign {slug!r} has no export {export_id!r}")
    if len(found) > 1:
        raise InputError(f"{len(found)} exports have an id that starts with {export_id!r}")
    return found[0]


def undo_batch(warehouse: Warehouse, slug: str, export_id: str) -> Batch:
    """Make its leads new again, unless another export holds them too. Its repeats go with it."""
    with exports_lock(warehouse.home):
        batch = find_batch(warehouse, slug, export_id)
        with warehouse.transaction() as session:
            counting = [
                each.export_id
                for each in stored_batches(session, slug)
                if batch.export_id in (each.export_id, each.repeats)
                and each.status != BatchStatus.UNDONE
            ]
            if not counting:
                raise ConflictError(f"export {batch.export_id} is undone already")
            ledger.undo(session, counting)
            session.audit(slug, "export_undone", export_ids=counting)
    warehouse.publish()
    return batch.model_copy(update={"status": BatchStatus.UNDONE})
