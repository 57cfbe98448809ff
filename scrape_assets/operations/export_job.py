"""An export asked for through the API."""

from datetime import datetime
from enum import StrEnum

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.record import Record


class ExportStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class ExportJob(Record):
    job_id: str
    campaign: str
    format: Format
    request: ExportRequest
    status: ExportStatus
    requested_at: datetime
    ended_at: datetime | None
    row_count: int | None
    left_out: dict[str, int]
    """How many leads stayed out, by reason."""
    attribution: str | None
    """The credit that the data's licences require wherever the file goes."""
    warnings: list[str]
    error: str | None
