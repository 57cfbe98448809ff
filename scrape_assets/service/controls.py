"""Starting, pausing, resuming and cancelling a campaign, whoever launched its run."""

import time
from contextlib import suppress

import psutil

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import BusyError, ConflictError
from scrape_assets.operations.run_queue import QueuedRun
from scrape_assets.operations.runs import RunRecord, RunStatus
from scrape_assets.service import background
from scrape_assets.service.store import Store

_FOREIGN_START_SECONDS = 30


def start(store: Store, slug: str, options: RunOptions) -> None:
    store.campaigns.load(slug)
    with background.queue_lock(store):
        if is_active(store, slug):
            raise BusyError(f"campaign {slug} is already running")
        store.log.write("run_queued", "Started by the user", slug)
        background.enqueue(store, slug, options)


def pause(store: Store, slug: str) -> None:
    """Stop the run if there is one, and hold the schedule."""
    store.campaigns.require(slug)
    stop(store, slug, RunStatus.PAUSED)
    # Also for a run that finishes before it sees the request.
    store.runs.hold(slug)
    store.log.write("campaign_paused", "Paused by the user", slug)


def resume(store: Store, slug: str) -> None:
    """Free the schedule, and go on with the last run if it did not finish."""
    store.campaigns.load(slug)
    with background.queue_lock(store):
        is_going, last = is_active(store, slug), store.runs.latest(slug)
        is_stopping = _is_going(last) and last is not None and last.stop_as is not None
        if is_going and not is_stopping:
            raise BusyError(f"campaign {slug} is already running")
        if last and (last.is_resumable or is_stopping):
            background.enqueue(store, slug, last.options)
        elif store.runs.is_paused(slug):
            store.runs.release(slug)
        else:
            raise ConflictError(f"campaign {slug} is not paused and has no unfinished run")
    store.log.write("campaign_resumed", "Resumed by the user", slug)


def cancel(store: Store, slug: str) -> None:
    """End the run, be it going, queued, paused or interrupted. The schedule carries on."""
    store.campaigns.require(slug)
    if not stop(store, slug, RunStatus.CANCELLED):
        last = store.runs.latest(slug)
        if last is None or last.status not in (RunStatus.PAUSED, RunStatus.INTERRUPTED):
            raise ConflictError(f"campaign {slug} has no run to cancel")
        store.runs.end(last.run_id, RunStatus.CANCELLED)
    store.runs.release(slug)
    store.log.write("campaign_cancelled", "Cancelled by the user", slug)


def is_active(store: Store, slug: str) -> bool:
    """Whether a run of the campaign is waiting or going."""
    background.drop_ended(store)
    store.runs.mark_dead_runs()
    entry = store.queue.entries().get(slug)
    if entry and not background.has_started(store, entry):
        return True
    # A run that has ended holds the lock a moment longer, while it sends its alerts.
    return _is_going(store.runs.latest(slug)) or (not entry and store.campaigns.is_running(slug))


def stop(store: Store, slug: str, status: RunStatus) -> bool:
    """Have the campaign's run end as `status`. Returns whether it has one."""
    give_up_at = time.monotonic() + _FOREIGN_START_SECONDS
    while True:
        with background.queue_lock(store):
            if not is_active(store, slug):
                return False
            entry = store.queue.entries().get(slug)
            was_waiting = entry is not None and _withdraw(store, entry, status)
            if (last := store.runs.latest(slug)) and _is_going(last):
                store.runs.ask_to_stop(last.run_id, status)
                return True
            if was_waiting:
                return True
        # Another launcher holds the campaign, and has yet to record its run.
        if time.monotonic() > give_up_at:
            raise BusyError(f"campaign {slug} is still starting: try again")
        time.sleep(0.1)


def _withdraw(store: Store, entry: QueuedRun, status: RunStatus) -> bool:
    """Take back a run that has not begun, which therefore has no work to lose."""
    if background.has_started(store, entry):
        return False
    if process := background.process_of(entry):
        # Not while it creates Dagster's databases, which would stay half made.
        with store.home.lock("dagster"), suppress(psutil.Error):
            process.kill()
            while background.process_of(entry):
                time.sleep(0.01)
    store.queue.remove(entry.campaign)
    if status == RunStatus.INTERRUPTED:
        store.queue.add(entry.campaign, entry.options)
    else:
        background.record_unstarted_run(store, entry.campaign, entry.options, status)
        background.dispatch(store)
    return True


def _is_going(record: RunRecord | None) -> bool:
    return record is not None and record.status == RunStatus.RUNNING
