"""Starting, pausing, resuming and cancelling a campaign, whoever launched its run."""

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import BusyError, ConflictError
from scrape_assets.operations.run_queue import QueueState
from scrape_assets.operations.runs import RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.service import background


def start(store: Store, slug: str, options: RunOptions) -> None:
    store.campaigns.load(slug)
    with store.queue.lock():
        _drop_stranded(store, slug)
        if store.activity.is_active(slug):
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
    with store.queue.lock():
        _drop_stranded(store, slug)
        store.activity.refresh()
        going, last = store.runs.going(slug), store.runs.latest(slug)
        if store.queue.wanted(slug) or (going and not going.stop_as):
            raise BusyError(f"campaign {slug} is already running")
        if last and (last.is_resumable or going):
            background.enqueue(store, slug, last.options)
        elif store.runs.is_paused(slug):
            store.runs.release(slug)
        elif slug in store.stopped_schedules.all():
            store.stopped_schedules.remove(slug)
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


def stop(store: Store, slug: str, status: RunStatus) -> bool:
    """Have the campaign's runs end as `status`. Returns whether it has any."""
    with store.queue.lock():
        store.activity.refresh()
        entries, going = store.queue.wanted(slug), store.runs.going(slug)
        for entry in entries:
            store.activity.withdraw(entry, status)
        if going:
            store.runs.ask_to_stop(going.run_id, status)
        return bool(entries or going)


def _drop_stranded(store: Store, slug: str) -> None:
    """A run that waits for a daemon which is not there gives way to one that can start."""
    for entry in store.queue.wanted(slug):
        is_for_daemon = entry.pid is None and entry.state == QueueState.WAITING
        if is_for_daemon and not background.has_daemon(store):
            store.activity.withdraw(entry, RunStatus.INTERRUPTED)
