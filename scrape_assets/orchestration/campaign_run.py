"""What every run does, however it was launched: locking, progress, stopping and publishing."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import dagster as dg

from scrape_assets.core.campaign.model import checked_slug
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.alerts.reporting import report_run
from scrape_assets.operations.dagster_names import JOBS, PARTITION_TAG
from scrape_assets.operations.logs import Log
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus, RunStore
from scrape_assets.operations.store import Store
from scrape_assets.orchestration.checks import CHECK_NAME
from scrape_assets.orchestration.launchpad import RUN_CONFIG, save_given_input
from scrape_assets.orchestration.mart_tables import STAGE as MARTS_STAGE
from scrape_assets.orchestration.mart_tables import MartsError, build_marts
from scrape_assets.orchestration.tracker import Tracker
from scrape_assets.orchestration.turns import holding_campaign
from scrape_assets.orchestration.upkeep import fail_orphans
from scrape_assets.pipeline.deduplication.stage import catch_up
from scrape_assets.pipeline.erasure.during_runs import finish_erasures
from scrape_assets.pipeline.recipes.files import CampaignKind
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_ITEMS

_INTERRUPTS = (KeyboardInterrupt, dg.DagsterExecutionInterruptedError)
_Event = dg.DagsterEventType


@dataclass
class CampaignRun:
    """A run that holds its campaign's lock."""

    record: RunRecord
    settings: Settings
    instance: dg.DagsterInstance
    log: logging.Logger
    mart_checks: dict[str, str | None] = field(default_factory=dict, init=False)
    """Each dbt test that looked at this campaign, with why it failed."""
    _stages: dict[str, BaseException | None] = field(default_factory=dict, init=False)
    """Each stage that has begun, with why it failed."""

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
        with self.guarded(name):
            self.write_log("stage_started", name)
            yield self.run

    @contextmanager
    def guarded(self, stage: str | None = None) -> Iterator[None]:
        """Note why a stage fails, by default the present one. Only a crash is retried."""
        try:
            if self.tracker.is_interrupted:
                raise KeyboardInterrupt
            if stage:
                self._stages[stage] = None
                self.tracker.begin_stage(stage)
            yield
        except _INTERRUPTS as interrupt:
            self._note_failure(interrupt)
            self.tracker.is_interrupted = True
            self._note_stop()
            raise dg.Failure("Stopped; the next run resumes.", allow_retries=False) from None
        except ScrapeAssetsError as error:
            self._note_failure(error)
            raise dg.Failure(str(error), allow_retries=False) from None
        except dg.Failure:
            raise
        except Exception as error:
            self._note_failure(error)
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
                self._publish()
        except ScrapeAssetsError as error:
            if not any(self._stages.values()):
                self._note_failure(error)
        run_id, (stage, failure) = self.record.run_id, self._failure()
        if stage:
            # Stages that do not depend on it have run since.
            self.tracker.begin_stage(stage)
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
        succeeded = [stage for stage, error in self._stages.items() if error is None]
        report_run(self.settings, self._latest(), self._checks(), succeeded)

    def _publish(self) -> None:
        """With marts that describe what is published, though the run may not have planned them."""
        warehouse = Warehouse(self.home)
        if self.tracker.is_interrupted or self.tracker.stage in (MARTS_STAGE, CATALOGUE_ITEMS.name):
            warehouse.publish()
            return
        try:
            build_marts(warehouse)
        except MartsError as error:
            self.add_message(f"Warning: {error}")

    def _note_failure(self, error: BaseException) -> None:
        self._stages[self.tracker.stage] = error

    def _failure(self) -> tuple[str, BaseException | None]:
        """The first stage that failed, and why; or the last, if the run was stopped there."""
        failures = [(stage, error) for stage, error in self._stages.items() if error]
        return failures[-1 if self.tracker.is_interrupted else 0] if failures else ("", None)

    def _checks(self) -> dict[str, str | None]:
        """Each check that ran, with why it failed."""
        entries = self.instance.all_logs(self.record.run_id, of_type=_Event.ASSET_CHECK_EVALUATION)
        results = (entry.get_dagster_event().asset_check_evaluation_data for entry in entries)
        return self.mart_checks | {
            f"{each.asset_key.path[-1]}.{CHECK_NAME}": None if each.passed else each.description
            for each in results
            if each.check_name == CHECK_NAME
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


@dg.resource(config_schema=RUN_CONFIG, required_resource_keys={"settings"})
def campaign_run_resource(context: dg.InitResourceContext) -> Iterator[CampaignRun | None]:
    """Holds the campaign for the length of the run, and publishes at its end."""
    dagster_run, instance, log = context.run, context.instance, context.log
    if not (dagster_run and instance and log and PARTITION_TAG in dagster_run.tags):
        yield None
        return
    slug, store = dagster_run.tags[PARTITION_TAG], Store(context.resources.settings)
    try:
        checked_slug(slug)
    except InputError as error:
        raise dg.Failure(f"Give the partition another name: {error}") from None
    with holding_campaign(store, instance, dagster_run, context.resource_config) as record:
        current = CampaignRun(record, store.settings, instance, log)
        try:
            current.write_log("run_started", "The run started")
            fail_orphans(instance, store.home)
            with current.guarded():
                is_catalogue = dg.AssetKey("catalog_items") in (dagster_run.asset_selection or ())
                is_catalogue |= dagster_run.job_name == JOBS[CampaignKind.CATALOGUE]
                kind = CampaignKind.CATALOGUE if is_catalogue else CampaignKind.LEADS
                save_given_input(store, slug, context.resource_config, kind)
            with store.runs.kept_open(), current.tracker:
                yield current
        finally:
            current.finish()
