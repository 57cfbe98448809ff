"""Exports asked for through the API, from the request to the file."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from uuid import uuid4

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.models import Record
from scrape_assets.core.state import StateStore, now, with_json
from scrape_assets.core.wording import Message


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
    warnings: list[Message]
    error: Message | None
    file_name: str
    export_id: str | None
    """Its batch, once it has succeeded."""
    repeats: str | None
    """The batch whose leads it writes again."""


KEPT_PER_CAMPAIGN = 20
KEPT_FOR = timedelta(days=7)
_JSON_COLUMNS = ("request", "left_out", "warnings")


class ExportJobs(StateStore):
    def path(self, job: ExportJob) -> Path:
        folder = self._home.root / "exports" / job.campaign / "requested" / job.job_id
        return folder / job.file_name

    def add(
        self, campaign: str, file_format: Format, request: ExportRequest, repeats: str | None = None
    ) -> ExportJob:
        job_id = uuid4().hex
        name = f"{campaign}-{datetime.now(UTC):%Y-%m-%d}-{job_id[:6]}.{file_format}"
        (job,) = self._jobs(
            "INSERT INTO export_jobs"
            " (job_id, campaign, format, request, requested_at, file_name, repeats)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *",
            *(job_id, campaign, file_format, request.model_dump_json(), now(), name, repeats),
        )
        self.remove_old()
        return job

    def remove_old(self) -> None:
        """The files are for downloading, and must not outlast the contacts' retention."""
        sql = (
            "SELECT * FROM (SELECT *, row_number() OVER"
            " (PARTITION BY campaign ORDER BY requested_at DESC) AS rank FROM export_jobs)"
            " WHERE ended_at < ? OR (ended_at IS NOT NULL AND rank > ?)"
        )
        for old in self._jobs(sql, (datetime.now(UTC) - KEPT_FOR).isoformat(), KEPT_PER_CAMPAIGN):
            shutil.rmtree(self.path(old).parent, ignore_errors=True)
            self._execute("DELETE FROM export_jobs WHERE job_id = ?", old.job_id)

    def get(self, job_id: str) -> ExportJob | None:
        return next(iter(self._jobs("SELECT * FROM export_jobs WHERE job_id = ?", job_id)), None)

    def of_campaign(self, campaign: str) -> list[ExportJob]:
        sql = "SELECT * FROM export_jobs WHERE campaign = ? ORDER BY requested_at DESC"
        return self._jobs(sql, campaign)

    def unfinished(self) -> list[ExportJob]:
        return self._jobs("SELECT * FROM export_jobs WHERE ended_at IS NULL ORDER BY requested_at")

    def begin(self, job_id: str) -> None:
        sql = "UPDATE export_jobs SET status = 'running' WHERE job_id = ? AND ended_at IS NULL"
        self._execute(sql, job_id)

    def end(self, job_id: str, status: ExportStatus, **outcome: object) -> None:
        """Record the outcome's columns. A job that has ended cannot fail any more."""
        values = {"status": status, **outcome}
        self._execute(
            f"UPDATE export_jobs SET {', '.join(f'{name} = ?' for name in values)},"  # noqa: S608
            " ended_at = coalesce(ended_at, ?) WHERE job_id = ? AND (ended_at IS NULL OR ?)",
            *(json.dumps(v) if k in _JSON_COLUMNS else v for k, v in values.items()),
            *(now(), job_id, status == ExportStatus.SUCCEEDED),
        )

    def remove(self, campaign: str) -> None:
        self._execute("DELETE FROM export_jobs WHERE campaign = ?", campaign)

    def _jobs(self, sql: str, *params: object) -> list[ExportJob]:
        return [ExportJob(**with_json(row, *_JSON_COLUMNS)) for row in self._execute(sql, *params)]
