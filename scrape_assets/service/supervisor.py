"""`ui`'s background upkeep: interrupted runs, the queue, unsent alerts, old files."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import psutil

from scrape_assets.core.choices import Level
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.operations.alerts.reporting import report_run, send_alerts
from scrape_assets.operations.run_queue import QueuedRun
from scrape_assets.operations.runs import RESUME_WITHIN, Fault, RunRecord, RunStatus
from scrape_assets.service import background, controls
from scrape_assets.service.batches import expire_downloads
from scrape_assets.service.store import Store
from scrape_assets.service.uploads import remove_unused_uploads

# A run that takes the machine down each time must not be started for ever.
MAX_CRASHES = 3
_STOP_SECONDS = 10


def resume_interrupted(store: Store) -> None:
    with background.queue_lock(store):
        background.drop_ended(store)
        store.runs.mark_dead_runs()
        for slug, last in store.runs.latest_of_all().items():
            if not _needs_resuming(store, last):
                continue
            if _keeps_crashing(store, slug):
                _give_up(store, last)
            else:
                store.log.write("run_queued", "Resuming an interrupted run", slug, last.run_id)
                store.queue.add(slug, last.options)
        background.dispatch(store)


def stop_background_runs(store: Store) -> None:
    """Interrupt the runs, for the next `ui` to resume. Those that wait stay in the queue."""
    kill_at = time.monotonic() + _STOP_SECONDS
    # A process leaves the queue a moment before it ends.
    seen: set[QueuedRun] = set()
    while True:
        with background.queue_lock(store):
            queued = set(store.queue.entries().values())
            seen |= queued
            alive = {entry: process for entry in seen if (process := background.process_of(entry))}
            for entry, process in alive.items():
                last = store.runs.latest(entry.campaign)
                # The user's own pause or cancel stands.
                is_stopping = last and last.status == RunStatus.RUNNING and last.stop_as
                if time.monotonic() > kill_at:
                    with suppress(psutil.Error):
                        process.kill()
                elif entry in queued and not is_stopping:
                    controls.stop(store, entry.campaign, RunStatus.INTERRUPTED)
        if not alive:
            return
        time.sleep(0.1)


@contextmanager
def supervising(store: Store) -> Iterator[None]:
    closed = threading.Event()

    def repeat(seconds: float, task: Callable[[Store], None]) -> None:
        while not closed.is_set():
            try:
                task(store)
            except (ScrapeAssetsError, OSError) as error:
                store.log.write("upkeep_failed", str(error), level=Level.ERROR)
            closed.wait(seconds)

    resumer = threading.Thread(target=repeat, args=(10, resume_interrupted), daemon=True)
    resumer.start()
    threading.Thread(target=repeat, args=(300, _tidy), daemon=True).start()
    try:
        yield
    finally:
        closed.set()
        resumer.join()
        stop_background_runs(store)


def _tidy(store: Store) -> None:
    send_alerts(store.settings)
    remove_unused_uploads(store)
    expire_downloads(store.warehouse)


def _needs_resuming(store: Store, last: RunRecord) -> bool:
    return (
        last.status == RunStatus.INTERRUPTED
        and datetime.now(UTC) - last.started_at < RESUME_WITHIN
        and store.campaigns.exists(last.campaign)
        and not store.runs.is_paused(last.campaign)
        and last.campaign not in store.queue.entries()
        and not store.campaigns.is_running(last.campaign)
    )


def _keeps_crashing(store: Store, slug: str) -> bool:
    """A run that was shut down in good order has a `stop_as`; one that was killed has none."""
    runs = store.runs.history(slug, MAX_CRASHES)
    killed = [run for run in runs if run.status == RunStatus.INTERRUPTED and not run.stop_as]
    return len(killed) == MAX_CRASHES


def _give_up(store: Store, last: RunRecord) -> None:
    error = f"its process was killed {MAX_CRASHES} times in a row: is there enough memory?"
    store.runs.end(last.run_id, RunStatus.FAILED, error, Fault.CRASH)
    report_run(store.settings, store.runs.get(last.run_id) or last, {})
