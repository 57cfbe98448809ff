"""Runs in the background: each in a process of its own, at most MAX_RUNS at once.

No process owns the queue. Each process that adds or ends an entry starts those that there is room
for, so it works without `ui`.
"""

import os
import subprocess
import sys
import threading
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

_RUNNER = "scrape_assets.service.runner"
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
