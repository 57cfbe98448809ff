"""`ui`'s background upkeep: interrupted runs, unsent alerts, old files and data."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from scrape_assets.core.choices import Level
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.operations.alerts.reporting import report_run, send_alerts
from scrape_assets.operations.run_queue import Launcher, QueueState
from scrape_assets.operations.runs import RESUME_WITHIN, Fault, RunRecord, RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.erasure.old_data import remove_old_data
from scrape_assets.service import background
from scrape_assets.service.batches import expire_downloads
from scrape_assets.service.uploads import remove_unused_uploads

# A run that takes the machine down each time must not be started for ever.
MAX_CRASHES = 3
_STOP_SECONDS = 10


def resume_interrupted(store: Store) -> None:
    with store.queue.lock():
        store.activity.refresh()
        for entry in store.queue.wanted():
            if entry.launcher == Launcher.UI and not background.has_daemon(store):
                store.queue.remove(entry.run_id)
                background.enqueue(store, entry.campaign, entry.options)
        for slug, last in store.runs.latest_of_all().items():
            if not _needs_resuming(store, last):
                continue
            if _keeps_crashing(store, slug):
                _give_up(store, last)
            else:
                store.log.write("run_queued", "Resuming an interrupted run", slug, last.run_id)
                background.enqueue(store, slug, last.options)


def stop_background_runs(store: Store) -> None:
    """Interrupt the detached runs, for the next `ui` to resume. Dagster's end with Dagster."""
    with store.queue.lock():
        for entry in store.queue.wanted():
            is_lost = entry.launcher == Launcher.DAGSTER and entry.state == QueueState.STARTING
            if entry.launcher == Launcher.DETACHED or is_lost:
                store.activity.withdraw(entry, RunStatus.INTERRUPTED)
                store.runs.ask_to_stop(entry.run_id, RunStatus.INTERRUPTED)
        going = [each for each in store.runs.all_going() if each.is_detached]
        for record in going:
            # The user's own pause or cancel stands.
            store.runs.ask_to_stop(record.run_id, record.stop_as or RunStatus.INTERRUPTED)
    give_up_at = time.monotonic() + _STOP_SECONDS
    for record in going:
        while store.campaigns.is_running(record.campaign) and time.monotonic() < give_up_at:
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
    threading.Thread(target=repeat, args=(86_400, _apply_retention), daemon=True).start()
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


def _apply_retention(store: Store) -> None:
    remove_old_data(store.warehouse, store.settings, partial(store.log.write, "retention"))


def _needs_resuming(store: Store, last: RunRecord) -> bool:
    return (
        last.status == RunStatus.INTERRUPTED
        and datetime.now(UTC) - last.started_at < RESUME_WITHIN
        and store.campaigns.exists(last.campaign)
        and not store.runs.is_paused(last.campaign)
        and not store.activity.is_active(last.campaign)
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
