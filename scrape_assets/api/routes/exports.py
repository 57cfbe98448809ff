"""Queued exports, their files, and the batches that they leave."""

import os
from collections.abc import AsyncIterator

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.operations.export_jobs import ExportJob
from scrape_assets.service import batches, export_queue, exports
from scrape_assets.service.batches import Batch
from scrape_assets.service.exports import ExportPreview

router = APIRouter(tags=["exports"])
_BINARY = "application/octet-stream"
_CHUNK_BYTES = 65_536


class NewExport(ExportRequest):
    format: Format = Format.XLSX

    @property
    def request(self) -> ExportRequest:
        return ExportRequest(**self.model_dump(exclude={"format"}))


@router.post("/campaigns/{name}/exports", status_code=202)
def create_export(store: TheStore, name: Slug, given: NewExport) -> ExportJob:
    """Queue an export. Ask for it until its status is `succeeded`, then download it."""
    return export_queue.request_export(store, name, given.format, given.request)


@router.post("/campaigns/{name}/exports/preview")
def preview_export(store: TheStore, name: Slug, given: NewExport) -> ExportPreview:
    """How many leads such an export would hold now. Nothing is written or remembered."""
    store.campaigns.require(name)
    return exports.preview_export(store.warehouse, name, given.request)


@router.get("/campaigns/{name}/exports")
def list_exports(store: TheStore, name: Slug) -> list[ExportJob]:
    """Those asked for through the API, newest first. The last 20 are kept, for 7 days."""
    return export_queue.list_exports(store, name)


@router.get("/exports/{job_id}")
def get_export(store: TheStore, job_id: str) -> ExportJob:
    """Where an export stands."""
    return export_queue.export_job(store, job_id)


@router.get(
    "/exports/{job_id}/file",
    response_class=StreamingResponse,
    responses={200: {"content": {_BINARY: {}}}},
)
def download_export(store: TheStore, job_id: str, request: Request) -> StreamingResponse:
    """The file, less whoever has been suppressed since. Its leads count as delivered at its end."""
    path, export_id = export_queue.export_file(store, job_id)
    file = path.open("rb")
    size = os.fstat(file.fileno()).st_size

    async def chunks() -> AsyncIterator[bytes]:
        with file:
            while file.tell() + _CHUNK_BYTES < size:
                yield await run_in_threadpool(file.read, _CHUNK_BYTES)
            # The server sends on, unheard, when a client has gone.
            if not await request.is_disconnected():
                await run_in_threadpool(export_queue.note_download, store, export_id)
                yield file.read()

    headers = {
        "Content-Length": str(size),
        "Content-Disposition": f'attachment; filename="{path.name}"',
    }
    return StreamingResponse(chunks(), headers=headers, media_type=_BINARY)


@router.get("/campaigns/{name}/batches")
def list_batches(store: TheStore, name: Slug) -> list[Batch]:
    """Every export that was asked for, here or on the command line, newest first."""
    store.campaigns.require(name)
    return batches.list_batches(store.warehouse, name)


@router.post("/campaigns/{name}/batches/{export_id}/again", status_code=202)
def repeat_batch(store: TheStore, name: Slug, export_id: str) -> ExportJob:
    """Queue an export of the same leads, less any suppressed since."""
    return export_queue.request_again(store, name, export_id)


@router.post("/campaigns/{name}/batches/{export_id}/undo")
def undo_batch(store: TheStore, name: Slug, export_id: str) -> Batch:
    """Make its leads new again."""
    return batches.undo_batch(store.warehouse, name, export_id)
