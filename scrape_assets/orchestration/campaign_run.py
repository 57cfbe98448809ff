"""What every run does, however it was launched: locking, progress, stopping and publishing."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import dagster as dg

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.alerts.reporting import report_run
from scrape_assets.operations.logs import Log
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus, RunStore
from scrape_assets.orchestration.instance import fail_orphans
from scrape_assets.orchestration.partitions import PARTITION_TAG, SCHEDULED_TAG
from scrape_assets.orchestration.tracker import Tracker
from scrape_assets.pipeline.deduplication.stage import catch_up
from scrape_assets.pipeline.erasure.during_runs import finish_erasures
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.database import Warehouse

_INTERRUPTS = (KeyboardInterrupt, dg.DagsterExecutionInterruptedError)
_Event = dg.DagsterEventType


@dataclass
class CampaignRun:
    """A run that holds its campaign's lock."""

    record: RunRecord
    settings: Settings
    instance: dg.DagsterInstance
    log: logging.Logger
    failure: BaseException | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.home = Home(self.settings.home)
        self.runs = RunStore(self.home)
        self.tracker = Tracker(self.runs, self.record.run_id)

    @cached_property
    def run(self) -> RunContext:
        return RunContext(
            run_id=self.record.run_id,
            campaign=Campaigns(self.home).load(self.record.campaign),
            options=self.record.options,
            started_at=self.record.first_started_at,
            settings=self.settings,
            warehouse=Warehouse(self.home),
            progress=self.tracker.advance,
            add_message=self.add_message,
        )

    def add_message(self, text: str) -> None:
        self.log.info(text)
        self.runs.add_message(self.record.run_id, text)
        self.write_log("message", text)

    def write_log(self, event: str, message: str) -> None:
        Log(self.settings).write(event, message, self.record.campaign, self.record.run_id)

    @contextmanager
    def stage(self, name: str) -> Iterator[RunContext]:
        with self.guarded():
            self.failure = None
            self.tracker.begin_stage(name)
            self.write_log("stage_started", name)
            yield self.run

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Note why a step fails. Only a crash is left to the asset's retry policy."""
        try:
            if self.tracker.is_interrupted:
                raise KeyboardInterrupt
            yield
        except _INTERRUPTS as interrupt:
            self.failure = interrupt
            self.tracker.is_interrupted = True
            self._note_stop()
            raise dg.Failure("Stopped; the next run resumes.", allow_retries=False) from None
        except ScrapeAssetsError as error:
            self.failure = error
            raise dg.Failure(str(error), allow_retries=False) from None
        except dg.Failure:
            raise
        except Exception as error:
            self.failure = error
            raise

    def finish(self) -> None:
        """Publish whatever was built, then record how the run ended."""
        planned = self._count(_Event.ASSET_MATERIALIZATION_PLANNED)
        built = self._count(_Event.ASSET_MATERIALIZATION)
        try:
            finish_erasures(self.run)
            # Whoever stops a run is waiting for it, and the run that resumes it catches up.
            is_caught_up = not self.tracker.is_interrupted and catch_up(self.run)
            if built or is_caught_up:
                Warehouse(self.home).publish()
        except ScrapeAssetsError as error:
            self.failure = self.failure or error
        run_id, failure = self.record.run_id, self.failure
        if built >= planned and failure is None:
            self.runs.end(run_id, RunStatus.SUCCEEDED)
        elif failure is None or isinstance(failure, _INTERRUPTS):
            self.runs.end(run_id, self._latest().stop_as or RunStatus.INTERRUPTED)
        elif isinstance(failure, ScrapeAssetsError):
            fault = Fault.INPUT if isinstance(failure, InputError) else Fault.ABORT
            self.runs.end(run_id, RunStatus.FAILED, str(failure), fault)
        else:
            crash = f"unexpected {type(failure).__name__}; the run's Dagster log has the details"
            self.runs.end(run_id, RunStatus.FAILED, crash, Fault.CRASH)
        report_run(self.settings, self._latest(), self._checks())

    def _checks(self) -> dict[str, str | None]:
        """Each check that ran, with why it failed."""
        entries = self.instance.all_logs(self.record.run_id, of_type=_Event.ASSET_CHECK_EVALUATION)
        results = (entry.get_dagster_event().asset_check_evaluation_data for entry in entries)
        return {
            f"{each.asset_key.path[-1]}.{each.check_name}": (
                None if each.passed else each.description or "some rows break it"
            )
            for each in results
        }

    def _count(self, kind: dg.DagsterEventType) -> int:
        return len(self.instance.all_logs(self.record.run_id, of_type=kind))

    def _note_stop(self) -> None:
        """Record whether the user stopped the run. If not, `ui` will resume it."""
        record = self._latest()
        run = self.instance.get_run_by_id(record.run_id)
        terminated = run is not None and run.status == dg.DagsterRunStatus.CANCELING
        at_keyboard = sys.stdin is not None and sys.stdin.isatty()
        if record.stop_as is None:
            chosen = terminated or at_keyboard
            stop_as = RunStatus.CANCELLED if chosen else RunStatus.INTERRUPTED
            self.runs.ask_to_stop(record.run_id, stop_as)
        if run and run.status == dg.DagsterRunStatus.STARTED:
            self.instance.report_run_canceling(run)

    def _latest(self) -> RunRecord:
        return self.runs.get(self.record.run_id) or self.record


def _switch(description: str) -> dg.Field:
    return dg.Field(bool, default_value=False, description=description)


@dg.resource(
    config_schema={
        "offline": _switch("No crawl and no DNS: reuse stored pages and verdicts."),
        "refresh": _switch("Fetch again what is still fresh."),
        "replace": _switch("Drop the listings that the input no longer has."),
    },
    required_resource_keys={"settings"},
)
def campaign_run_resource(context: dg.InitResourceContext) -> Iterator[CampaignRun | None]:
    """Holds the campaign for the length of the run, and publishes at its end."""
    dagster_run, instance, log = context.run, context.instance, context.log
    if not (dagster_run and instance and log and PARTITION_TAG in dagster_run.tags):
        yield None
        return
    slug, settings = dagster_run.tags[PARTITION_TAG], context.resources.settings
    home = Home(settings.home)
    with Campaigns(home).running(slug):
        options = RunOptions(**context.resource_config)
        runs = RunStore(home)
        # The user may have paused the campaign while this run waited in Dagster's queue.
        is_unwanted = SCHEDULED_TAG in dagster_run.tags and runs.is_paused(slug)
        record = runs.begin(dagster_run.run_id, slug, options)
        if is_unwanted:
            runs.ask_to_stop(record.run_id, RunStatus.PAUSED)
        current = CampaignRun(record, settings, instance, log)
        try:
            current.write_log("run_started", "The run started")
            fail_orphans(instance, home)
            with runs.kept_open(), current.tracker:
                yield current
        finally:
            current.finish()
