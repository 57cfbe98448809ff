"""Queued exports, and their files."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.operations.export_jobs import ExportJob
from scrape_assets.service import export_queue

router = APIRouter(tags=["exports"])
_BINARY = "application/octet-stream"


class NewExport(ExportRequest):
    format: Format = Format.XLSX


@router.post("/campaigns/{name}/exports", status_code=202)
def create_export(store: TheStore, name: Slug, given: NewExport) -> ExportJob:
    """Queue an export. Ask for it until its status is `succeeded`, then download it."""
    request = ExportRequest(**given.model_dump(exclude={"format"}))
    return export_queue.request_export(store, name, given.format, request)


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
    response_class=FileResponse,
    responses={200: {"content": {_BINARY: {}}}},
)
def download_export(store: TheStore, job_id: str) -> FileResponse:
    """The file, as an attachment."""
    path = export_queue.export_file(store, job_id)
    return FileResponse(path, media_type=_BINARY, filename=path.name)
