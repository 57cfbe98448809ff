"""The process of one background run."""

import signal
import sys
import time

from scrape_assets.core.errors import BusyError, ScrapeAssetsError
from scrape_assets.operations.run_queue import QueuedRun
from scrape_assets.operations.runs import RunStatus
from scrape_assets.service.background import dispatch, has_started, queue_lock, record_unstarted_run
from scrape_assets.service.store import Store


def run_queued(store: Store, slug: str) -> None:
    # Whoever started this process holds the lock until the entry names it.
    with queue_lock(store):
        if (entry := store.queue.entries().get(slug)) is None:
            return
    try:
        _launch(store, entry)
    except BusyError:
        store.log.write("run_skipped", "Another run of the campaign started first", slug)
    except Exception as error:
        if not has_started(store, entry):
            expected = isinstance(error, ScrapeAssetsError)
            cause = str(error) if expected else f"unexpected {type(error).__name__}: {error}"
            record_unstarted_run(
                store, slug, entry.options, RunStatus.FAILED, store.log.masked(cause)
            )
    with queue_lock(store):
        # The campaign may have been queued again since its run ended.
        if store.queue.entries().get(slug) == entry:
            store.queue.remove(slug)
        # After a shutdown, what still waits is for the next `ui` to start.
        last = store.runs.latest(slug)
        if last is None or last.status != RunStatus.INTERRUPTED:
            dispatch(store)


def _launch(store: Store, entry: QueuedRun) -> None:
    from scrape_assets.orchestration.launcher import launch

    slug = entry.campaign
    # The run that this one resumes may still be stopping.
    while store.campaigns.is_running(slug) and not has_started(store, entry):
        time.sleep(0.1)
    if has_started(store, entry):
        raise BusyError(slug)
    with store.campaigns.running(slug):
        launch(store.home, store.campaigns.load(slug), entry.options)


if __name__ == "__main__":
    # A run is stopped by this signal, which a shell's background job passes on as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    run_queued(Store(), sys.argv[1])
