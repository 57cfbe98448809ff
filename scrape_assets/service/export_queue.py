"""Queued exports. Each is written by a process of its own, so that the API stays quick."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.errors import BusyError, ConflictError, NotFoundError, ScrapeAssetsError
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.operations.export_jobs import ExportJob, ExportJobs, ExportStatus
from scrape_assets.pipeline.exports.files import exports_lock
from scrape_assets.service.background import start_process
from scrape_assets.service.exports import export_campaign
from scrape_assets.service.store import Store

MAX_WAITING = 20
_POLL_SECONDS = 0.2


def request_export(
    store: Store, slug: str, file_format: Format, request: ExportRequest
) -> ExportJob:
    store.campaigns.require(slug)
    jobs = ExportJobs(store.home)
    if len(jobs.unfinished()) >= MAX_WAITING:
        raise BusyError(f"{MAX_WAITING} exports are waiting already: try again later")
    return jobs.add(slug, file_format, request)


def list_exports(store: Store, slug: str) -> list[ExportJob]:
    store.campaigns.require(slug)
    return ExportJobs(store.home).of_campaign(slug)


def export_job(store: Store, job_id: str) -> ExportJob:
    if (job := ExportJobs(store.home).get(job_id)) is None:
        raise NotFoundError(f"there is no export {job_id!r}")
    return job


def export_file(store: Store, job_id: str) -> Path:
    job = export_job(store, job_id)
    if job.status != ExportStatus.SUCCEEDED:
        raise ConflictError(f"the export has no file: its status is {job.status}")
    if not (path := ExportJobs(store.home).path(job)).is_file():
        raise NotFoundError("the export's file has been removed: export again")
    return path


def write_export(store: Store, job_id: str) -> None:
    jobs = ExportJobs(store.home)
    # Under the lock, since the campaign may be deleted, or an earlier process still write this job.
    with exports_lock(store.home):
        if (job := jobs.get(job_id)) is None or job.ended_at:
            return
        try:
            path = jobs.path(job)
            store.home.folder(*path.parent.relative_to(store.home.root).parts)
            result = export_campaign(store.warehouse, job.campaign, path, job.request)
        except ScrapeAssetsError as error:
            jobs.end(job_id, ExportStatus.FAILED, error=str(error))
            return
        jobs.end(
            job_id,
            ExportStatus.SUCCEEDED,
            row_count=result.row_count,
            left_out=result.left_out,
            attribution=result.attribution and result.attribution.read_text("utf-8"),
            warnings=result.warnings,
        )


def writing_exports(store: Store) -> Heartbeat:
    """Work through the queue, one at a time. What is cut short is taken up at the next start."""

    def write_next() -> None:
        if waiting := ExportJobs(store.home).unfinished():
            run_export_process(store, waiting[0].job_id, worker.stopping)

    worker = Heartbeat(write_next, _POLL_SECONDS, ScrapeAssetsError)
    return worker


def run_export_process(store: Store, job_id: str, closed: threading.Event) -> None:
    jobs = ExportJobs(store.home)
    jobs.begin(job_id)
    process = start_process(store, __name__, job_id)
    while process.is_running():
        if closed.wait(_POLL_SECONDS):
            with suppress(psutil.Error):
                process.kill()
            return
    error = "the export's process ended without finishing: is there enough memory?"
    jobs.end(job_id, ExportStatus.FAILED, error=error)


if __name__ == "__main__":
    write_export(Store(), sys.argv[1])
