"""Uploaded listings files."""

from fastapi import APIRouter, UploadFile

from scrape_assets.api.context import TheStore
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.models import Section
from scrape_assets.pipeline.listings.files.outline import Outline
from scrape_assets.pipeline.listings.files.reader import Preview
from scrape_assets.service.uploads import (
    Upload,
    outline_upload,
    preview_upload,
    store_upload,
    succeed_with_upload,
)

router = APIRouter(tags=["uploads"])


class PreviewRequest(Section):
    source: FileSource
    region: str | None = None


class SuccessorRequest(PreviewRequest):
    older: FileSource
    """The source whose place it takes."""


@router.post("/uploads", status_code=201)
def create_upload(store: TheStore, file: UploadFile) -> Upload:
    """Store a file of up to MAX_UPLOAD_MB. It is removed after a day if no campaign names it."""
    return store_upload(store, file.filename or "", file.file)


@router.post("/uploads/preview")
def preview_source(store: TheStore, given: PreviewRequest) -> Preview:
    """How an upload would be read, with the source's overrides of columns, sheet and encoding."""
    return preview_upload(store, given.source, given.region)


@router.post("/uploads/outline")
def outline_source(store: TheStore, given: PreviewRequest) -> Outline:
    """An upload's sheets and columns, with its preview or else why it cannot be read that way."""
    return outline_upload(store, given.source, given.region)


@router.post("/uploads/successor")
def inherit_source(store: TheStore, given: SuccessorRequest) -> FileSource:
    """The upload's source, with as much of an older one's mapping, sheet and encoding as fits."""
    return succeed_with_upload(store, given.source, given.older, given.region)
