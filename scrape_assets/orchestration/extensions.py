"""Dagster's queue, launcher and scheduler, extended to keep our own records of them.

The dashboard and the command line read those records, and so need not load Dagster.
"""

from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.launcher import LaunchRunContext
from dagster._core.run_coordinator import SubmitRunContext
from dagster._core.scheduler import DagsterDaemonScheduler

from scrape_assets.core.campaign.model import SLUG, RunOptions
from scrape_assets.core.home import Home
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.dagster_names import PARTITION_TAG, SCHEDULE_TAG
from scrape_assets.operations.run_queue import Launcher, QueueState, RunQueue
from scrape_assets.operations.runs import RunStatus, RunStore
from scrape_assets.operations.schedules import StoppedSchedules


def _home(instance: Any) -> Home:
    return Home(Path(instance.root_directory).parent)


class CampaignQueue(dg.QueuedRunCoordinator[dg.DagsterInstance]):
    def submit_run(self, context: SubmitRunContext) -> dg.DagsterRun:
        run = context.dagster_run
        if SLUG.fullmatch(slug := run.tags.get(PARTITION_TAG, "")):
            resources: Any = run.run_config.get("resources") or {}
            options = RunOptions.among((resources.get("campaign_run") or {}).get("config") or {})
            RunQueue(_home(self._instance)).add(run.run_id, slug, options, Launcher.DAGSTER)
        return super().submit_run(context)

    def cancel_run(self, run_id: str) -> bool:
        activity = Activity(_home(self._instance))
        if entry := activity.queue.get(run_id):
            activity.withdraw(entry, RunStatus.CANCELLED)
        return super().cancel_run(run_id)


class CampaignLauncher(dg.DefaultRunLauncher):
    def launch_run(self, context: LaunchRunContext) -> None:
        RunQueue(_home(self._instance)).mark(context.dagster_run.run_id, QueueState.STARTING)
        super().launch_run(context)

    def terminate(self, run_id: str) -> bool:
        """Also a run that Dagster did not launch, such as one in a terminal."""
        runs, run = RunStore(_home(self._instance)), self._instance.get_run_by_id(run_id)
        record = runs.get(run_id)
        if not (run and record and record.status == RunStatus.RUNNING):
            return bool(super().terminate(run_id))  # type: ignore[no-untyped-call]
        self._instance.report_run_canceling(run)
        runs.ask_to_stop(run_id, RunStatus.CANCELLED)
        return True


class CampaignScheduler(DagsterDaemonScheduler):
    def start_schedule(self, instance: dg.DagsterInstance, remote_schedule: Any) -> Any:
        _switch_on(instance, remote_schedule)
        return super().start_schedule(instance, remote_schedule)

    def reset_schedule(self, instance: dg.DagsterInstance, remote_schedule: Any) -> Any:
        _switch_on(instance, remote_schedule)
        return super().reset_schedule(instance, remote_schedule)

    def stop_schedule(
        self,
        instance: dg.DagsterInstance,
        schedule_origin_id: str,
        schedule_selector_id: str,
        remote_schedule: Any,
    ) -> Any:
        home, slug = _home(instance), remote_schedule and remote_schedule.tags.get(SCHEDULE_TAG)
        # `ui` switches a paused campaign's schedule off, and on again when it is resumed.
        if slug and not RunStore(home).is_paused(slug):
            StoppedSchedules(home).add(slug)
        ids = schedule_origin_id, schedule_selector_id
        return super().stop_schedule(instance, *ids, remote_schedule)


def _switch_on(instance: dg.DagsterInstance, schedule: Any) -> None:
    if slug := schedule.tags.get(SCHEDULE_TAG):
        home = _home(instance)
        StoppedSchedules(home).remove(slug)
        runs = RunStore(home)
        runs.release(slug)
        if (last := runs.latest(slug)) and last.status == RunStatus.PAUSED:
            runs.end(last.run_id, RunStatus.CANCELLED)
