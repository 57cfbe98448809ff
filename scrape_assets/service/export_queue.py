"""Queued exports. Each is written by a process of its own, so that the API stays quick."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.errors import (
    BusyError,
    ConflictError,
    NotFoundError,
    ScrapeAssetsError,
    StoreError,
    os_errors,
)
from scrape_assets.core.files import remove
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.operations.export_jobs import ExportJob, ExportJobs, ExportStatus
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.exports import ledger
from scrape_assets.pipeline.exports.files import attribution_path, exports_lock
from scrape_assets.service.background import start_process
from scrape_assets.service.batches import Batch, BatchStatus, find_batch, stored_batches
from scrape_assets.service.exports import export_again, export_campaign, export_warnings

MAX_WAITING = 20
_POLL_SECONDS = 0.2


def request_export(
    store: Store, slug: str, file_format: Format, request: ExportRequest, repeats: str | None = None
) -> ExportJob:
    store.campaigns.require(slug)
    jobs = ExportJobs(store.home)
    if len(jobs.unfinished()) >= MAX_WAITING:
        raise BusyError(f"{MAX_WAITING} exports are waiting already: try again later")
    return jobs.add(slug, file_format, request, repeats)


def request_again(store: Store, slug: str, export_id: str) -> ExportJob:
    batch = find_batch(store.warehouse, slug, export_id)
    shape = ExportRequest.model_validate({"preset": batch.options.get("preset")})
    return request_export(store, slug, batch.format, shape, batch.export_id)


def list_exports(store: Store, slug: str) -> list[ExportJob]:
    store.campaigns.require(slug)
    return ExportJobs(store.home).of_campaign(slug)


def export_job(store: Store, job_id: str) -> ExportJob:
    if (job := ExportJobs(store.home).get(job_id)) is None:
        raise NotFoundError(f"there is no export {job_id!r}")
    return job


def export_file(store: Store, job_id: str) -> tuple[Path, str]:
    """The file and its batch's id. It is written again if someone in it has opted out since."""
    job = export_job(store, job_id)
    if job.status != ExportStatus.SUCCEEDED:
        raise ConflictError(f"the export has no file: its status is {job.status}")
    path, batch = ExportJobs(store.home).path(job), _batch(store, job)
    if not (batch and path.is_file()):
        raise NotFoundError("the export's file has been removed: export again")
    if batch.status == BatchStatus.UNDONE:
        raise ConflictError("the export was undone: write it again")
    with store.warehouse.transaction() as session:
        if not ledger.is_outdated(session, job.campaign, batch.export_id):
            return path, batch.export_id
    with exports_lock(store.home):
        again = export_again(
            store.warehouse, job.campaign, batch.export_id, path, for_download=True, in_place=True
        )
        if batch.status == BatchStatus.WAITING:
            with store.warehouse.transaction() as session:
                ledger.undo(session, [batch.export_id])
        _finish(store, job)
    return path, again.batch.export_id


def note_download(store: Store, export_id: str) -> None:
    with store.warehouse.transaction() as session:
        ledger.mark_delivered(session, export_id)


def write_export(store: Store, job_id: str) -> None:
    jobs, warehouse = ExportJobs(store.home), store.warehouse
    # Under the lock, since the campaign may be deleted, or an earlier process still write this job.
    with exports_lock(store.home):
        if (job := jobs.get(job_id)) is None or job.ended_at or _finish(store, job):
            return
        try:
            path = jobs.path(job)
            store.home.folder(*path.parent.relative_to(store.home.root).parts)
            if job.repeats:
                export_again(warehouse, job.campaign, job.repeats, path, for_download=True)
            else:
                export_campaign(warehouse, job.campaign, path, job.request, for_download=True)
        except ScrapeAssetsError as error:
            _fail(store, job_id, str(error))
        else:
            _finish(store, job)


def _batch(store: Store, job: ExportJob) -> Batch | None:
    """The last batch that was written to the job's own folder."""
    with store.warehouse.transaction() as session:
        batches = stored_batches(session, job.campaign)
    return next((batch for batch in batches if batch.path.parent.name == job.job_id), None)


def _finish(store: Store, job: ExportJob) -> bool:
    """Call the job done if its batch is there, whatever became of the process that wrote it."""
    jobs = ExportJobs(store.home)
    if (batch := _batch(store, job)) is None or not jobs.path(job).is_file():
        return False
    credit = attribution_path(jobs.path(job))
    jobs.end(
        job.job_id,
        ExportStatus.SUCCEEDED,
        export_id=batch.export_id,
        row_count=batch.row_count,
        left_out=batch.left_out,
        attribution=credit.read_text("utf-8") if credit.exists() else None,
        warnings=export_warnings(store.warehouse, job.campaign, batch),
    )
    return True


def _fail(store: Store, job_id: str, error: str) -> None:
    jobs = ExportJobs(store.home)
    if (job := jobs.get(job_id)) is None or job.ended_at:
        return
    with suppress(StoreError):
        if _finish(store, job):
            return
    # Without a file, a batch that was recorded after all is undone.
    with os_errors(StoreError, f"cannot delete {jobs.path(job)}"):
        remove(jobs.path(job))
    jobs.end(job_id, ExportStatus.FAILED, error=error)


def writing_exports(store: Store) -> Heartbeat:
    """Work through the queue, one at a time. What is cut short is taken up at the next start."""

    def write_next() -> None:
        if waiting := ExportJobs(store.home).unfinished():
            run_export_process(store, waiting[0].job_id, worker.stopping)

    worker = Heartbeat(write_next, _POLL_SECONDS, ScrapeAssetsError)
    return worker


def run_export_process(store: Store, job_id: str, closed: threading.Event) -> None:
    ExportJobs(store.home).begin(job_id)
    process = start_process(store, __name__, job_id)
    while process.is_running():
        if closed.wait(_POLL_SECONDS):
            with suppress(psutil.Error):
                process.kill()
            return
    _fail(store, job_id, "the export's process ended without finishing: is there enough memory?")


if __name__ == "__main__":
    write_export(Store(), sys.argv[1])
