"""Dagster's queue, launcher and scheduler, extended to keep our own records of them.

The dashboard and the command line read those records, and so need not load Dagster.
"""

import subprocess
import threading
from pathlib import Path
from typing import Any, ClassVar

import dagster as dg
from dagster._core.launcher import LaunchRunContext
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.run_coordinator import SubmitRunContext
from dagster._core.scheduler import DagsterDaemonScheduler

from scrape_assets.core.campaign.model import SLUG, RunOptions
from scrape_assets.core.home import Home
from scrape_assets.core.processes import start_module
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.dagster_names import PARTITION_TAG, SCHEDULE_TAG
from scrape_assets.operations.run_queue import Launcher, QueueState, RunQueue
from scrape_assets.operations.runs import RunStatus, RunStore
from scrape_assets.operations.schedules import StoppedSchedules

_RUNNER = "scrape_assets.orchestration.launched_run"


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
    """Starts a process for each run. Under `dagster dev`, Dagster's code server does."""

    _processes: ClassVar[dict[str, subprocess.Popen[bytes]]] = {}

    def launch_run(self, context: LaunchRunContext) -> None:
        run_id = context.dagster_run.run_id
        RunQueue(_home(self._instance)).mark(run_id, QueueState.STARTING)
        if _has_code_server(context):
            super().launch_run(context)
            return
        self._processes[run_id] = start_module(_RUNNER, run_id, stdin=subprocess.DEVNULL)
        threading.Thread(target=self._close_when_ended, args=(run_id,), daemon=True).start()

    def _close_when_ended(self, run_id: str) -> None:
        instance, status = self._instance, self._processes[run_id].wait()
        del self._processes[run_id]
        run = instance.get_run_by_id(run_id)
        if run and run.status == dg.DagsterRunStatus.CANCELING:
            instance.report_run_canceled(run)
        elif run and not run.is_finished:
            instance.report_run_failed(run, f"The run's process ended with status {status}.")

    def terminate(self, run_id: str) -> bool:
        """Also a run that Dagster did not launch, such as one in a terminal."""
        runs, run = RunStore(_home(self._instance)), self._instance.get_run_by_id(run_id)
        record, process = runs.get(run_id), self._processes.get(run_id)
        if run and record and record.status == RunStatus.RUNNING:
            self._instance.report_run_canceling(run)
            runs.ask_to_stop(run_id, RunStatus.CANCELLED)
        elif run and process and not run.is_finished:
            self._instance.report_run_canceling(run)
            process.terminate()
        else:
            return bool(super().terminate(run_id))  # type: ignore[no-untyped-call]
        return True


def _has_code_server(context: LaunchRunContext) -> bool:
    locations = context.workspace.code_locations if context.workspace else ()
    return not any(isinstance(each.origin, InProcessCodeLocationOrigin) for each in locations)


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
