"""Runs in the background: each in a process of its own, at most MAX_RUNS at once.

No process owns the queue. Each process that adds or ends an entry starts those that there is room
for, so it works without `ui`.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import AbstractContextManager, suppress
from uuid import uuid4

import psutil

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import BusyError, NotFoundError, ScrapeAssetsError, os_errors
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.operations.alerts.reporting import report_run
from scrape_assets.operations.run_queue import QueuedRun
from scrape_assets.operations.runs import Fault, RunStatus
from scrape_assets.service.store import Store

# Not `__name__`, which is `__main__` in a run's process when that starts the next run.
_RUNNER = "scrape_assets.service.background"
# The system works out a process's start from its boot time, which shifts as the clock is set.
_CLOCK_SLACK_SECONDS = 2


def queue_lock(store: Store) -> AbstractContextManager[object]:
    return store.home.lock("queue")


def enqueue(store: Store, slug: str, options: RunOptions) -> None:
    with queue_lock(store):
        store.queue.add(slug, options)
        store.runs.release(slug)
        dispatch(store)


def dispatch(store: Store) -> None:
    """Start the oldest waiting runs that there is room for."""
    with queue_lock(store):
        drop_ended(store)
        entries = store.queue.entries().values()
        room = store.settings.max_runs - sum(entry.pid is not None for entry in entries)
        for entry in entries:
            if room > 0 and entry.pid is None:
                process = start_process(store, _RUNNER, entry.campaign)
                store.queue.assign(entry.campaign, process.pid, process.create_time())
                room -= 1


def drop_ended(store: Store) -> None:
    """Forget the processes that are gone. One that died before its run began was interrupted."""
    with queue_lock(store):
        for entry in store.queue.entries().values():
            if entry.pid is not None and process_of(entry) is None:
                if not has_started(store, entry):
                    record_unstarted_run(
                        store, entry.campaign, entry.options, RunStatus.INTERRUPTED
                    )
                store.queue.remove(entry.campaign)


def has_started(store: Store, entry: QueuedRun) -> bool:
    last = store.runs.latest(entry.campaign)
    return entry.pid is not None and last is not None and last.started_at >= entry.queued_at


def record_unstarted_run(
    store: Store, slug: str, options: RunOptions, status: RunStatus, error: str | None = None
) -> None:
    """Record a run that ended before Dagster began it, so that it is seen and can be resumed."""
    with suppress(BusyError, NotFoundError), store.campaigns.running(slug):
        store.campaigns.require(slug)
        run_id = store.runs.begin(str(uuid4()), slug, options).run_id
        store.runs.end(run_id, status, error, Fault.CRASH if error else None)
        if record := store.runs.get(run_id):
            report_run(store.settings, record, {})


def process_of(entry: QueuedRun) -> psutil.Process | None:
    """The entry's process, if that is alive."""
    if entry.pid is None or entry.process_created is None:
        return None
    with suppress(psutil.Error):
        process = psutil.Process(entry.pid)
        is_same = abs(process.create_time() - entry.process_created) < _CLOCK_SLACK_SECONDS
        if is_same and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def start_process(store: Store, module: str, argument: str) -> psutil.Popen:
    """Run one of this package's modules, apart from the terminal and on the same data folder."""
    with os_errors(ScrapeAssetsError, "cannot start a process"):
        process = psutil.Popen(
            # -P: a file in the user's folder must not stand in for a module.
            [sys.executable, "-P", "-m", module, argument],
            env={**os.environ, f"{ENV_PREFIX}HOME": str(store.home.root)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    threading.Thread(target=process.communicate, name="reaper", daemon=True).start()
    return process


def run_queued(store: Store, slug: str) -> None:
    """What a run's own process does."""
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
