"""A run's wait for its campaign, and its step from the queue to being the campaign's run."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

import dagster as dg

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import BusyError
from scrape_assets.operations.dagster_names import PARTITION_TAG, SCHEDULED_TAG
from scrape_assets.operations.run_queue import Launcher, QueueState
from scrape_assets.operations.runs import RunRecord, RunStatus
from scrape_assets.operations.store import Store


@contextmanager
def holding_campaign(
    store: Store, instance: dg.DagsterInstance, run: dg.DagsterRun, config: Mapping[str, object]
) -> Iterator[RunRecord]:
    """Dagster's queue keeps a campaign's runs apart, but not every run has been through it."""
    slug = run.tags[PARTITION_TAG]
    with ExitStack() as held:
        while True:
            _stop_if_unwanted(store, instance, run)
            with suppress(BusyError):
                held.enter_context(store.campaigns.running(slug))
                break
        with store.queue.lock():
            _stop_if_unwanted(store, instance, run)
            entry = store.queue.get(run.run_id)
            is_detached = entry is not None and entry.launcher == Launcher.DETACHED
            options = RunOptions.among(config)
            record = store.runs.begin(run.run_id, slug, options, is_detached=is_detached)
            store.queue.remove(run.run_id)
        yield record


def _stop_if_unwanted(store: Store, instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    entry, latest = store.queue.get(run.run_id), instance.get_run_by_id(run.run_id)
    is_cancelled = latest is None or latest.status == dg.DagsterRunStatus.CANCELING
    is_held = SCHEDULED_TAG in run.tags and store.runs.is_paused(run.tags[PARTITION_TAG])
    if not (is_cancelled or is_held or (entry and entry.state == QueueState.WITHDRAWN)):
        return
    if entry:
        store.activity.withdraw(entry, RunStatus.PAUSED if is_held else RunStatus.CANCELLED)
        store.queue.remove(run.run_id)
    if not is_cancelled:
        instance.report_run_canceling(run)
    raise dg.DagsterExecutionInterruptedError
