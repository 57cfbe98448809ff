"""Runs a round's job against the PostgreSQL instance, in a process that ends with the round."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Protocol

import dagster as dg
from dagster_postgres.utils import DagsterPostgresException
from sqlalchemy.exc import SQLAlchemyError

from scrape_assets.core.errors import AbortError
from scrape_assets.core.settings import Settings
from scrape_assets.operations.dagster_names import QUIET_CONSOLE
from scrape_assets.orchestration.cluster import job
from scrape_assets.orchestration.instance import PRIVATE_INSTANCE
from scrape_assets.pipeline.cluster.registry import Round
from scrape_assets.pipeline.cluster.remote import Cluster
from scrape_assets.pipeline.run import RunContext
from scrape_assets.pipeline.workers import Tick, start_process

OWNER_TAG = "scrape_assets/owner"
_FINISH_SECONDS = 20
_UNFINISHED = (dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED)


class Backend(Protocol):
    """Where steps run. Its module has the job, as `shards`."""

    def instance_config(self) -> dict[str, Any]: ...

    def run_config(self) -> dict[str, Any]: ...

    def waiting_for(self) -> str | None: ...

    def withdraw_steps(self) -> None: ...

    def explain(self, error: str) -> str: ...


class _Launch(NamedTuple):
    module: str
    instance_config: dict[str, Any]
    run_config: dict[str, Any]
    owner: str


class RoundSteps:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.failure: str | None = None
        self._ended = threading.Event()

    def note_end(self, message: tuple[str, object]) -> None:
        kind, outcome = message
        if outcome:
            lines = self._backend.explain(str(outcome)).strip().splitlines()
            # A traceback ends in its cause, and a step's error starts with it.
            self.failure = lines[-1 if kind == "error" else 0].rstrip(".:")
        self._ended.set()

    def has_ended(self) -> bool:
        return self._ended.is_set()

    def waiting_for(self) -> str | None:
        return self._backend.waiting_for()

    def let_finish(self) -> None:
        self._ended.wait(_FINISH_SECONDS)


def cluster_for(run: RunContext) -> Cluster:
    return Cluster(run, partial(dispatch, run.settings))


@contextmanager
def dispatch(settings: Settings, round_: Round, shards: int) -> Iterator[RoundSteps]:
    job.export_urls(settings)
    backend = _backend(settings, round_.owner)
    this_round = {"owner": round_.owner, "id": round_.id, "shards": shards}
    resources = {"resources": {"this_round": {"config": this_round}}}
    run_config = QUIET_CONSOLE | resources | backend.run_config()
    launch = _Launch(backend.__module__, backend.instance_config(), run_config, round_.owner)
    steps = RoundSteps(backend)
    with shard_instance() as instance:

        def clear_up() -> None:
            _end_runs(instance, round_.owner)
            backend.withdraw_steps()

        clear_up()
        # The executor waits for ever for a step that was lost, so it must be one that we can kill.
        stop = start_process(_execute, launch, steps.note_end)
        try:
            yield steps
        finally:
            stop()
            with suppress(DagsterPostgresException, SQLAlchemyError, AbortError):
                clear_up()


def _backend(settings: Settings, owner: str) -> Backend:
    """Only the one in use is imported, since each is slow to load."""
    if settings.cluster == "kubernetes":
        from scrape_assets.orchestration.cluster.on_kubernetes import Kubernetes

        return Kubernetes(settings.kubernetes_executor or Path(), owner)
    from scrape_assets.orchestration.cluster.on_celery import Celery

    return Celery(settings)


@contextmanager
def shard_instance(**config: Any) -> Iterator[dg.DagsterInstance]:
    """The instance that workers can reach. It keeps nothing in its folder."""
    config["storage"] = {"postgres": {"postgres_url": job.POSTGRES_URL}}
    with TemporaryDirectory() as folder:
        try:
            instance = dg.DagsterInstance.local_temp(folder, overrides=PRIVATE_INSTANCE | config)
        except (DagsterPostgresException, SQLAlchemyError) as error:
            cause = type(error.__cause__ or error).__name__
            raise AbortError(
                f"cannot use PostgreSQL ({cause}): check SCRAPE_ASSETS_POSTGRES_URL"
            ) from None
        with instance:
            yield instance


def _execute(launch: _Launch, _: Tick) -> str | None:
    """Run the job of a backend's module, and give its first error."""
    shards = dg.build_reconstructable_job(__name__, _job_of.__name__, (launch.module,))
    with shard_instance(**launch.instance_config) as instance:
        result = dg.execute_job(shards, instance, launch.run_config, tags={OWNER_TAG: launch.owner})
    errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events)
    return next((error.message for error in errors if error), None)


def _job_of(module: str) -> dg.JobDefinition:
    shards: dg.JobDefinition = import_module(module).shards
    return shards


def _end_runs(instance: dg.DagsterInstance, owner: str) -> None:
    for run in instance.get_runs(dg.RunsFilter(tags={OWNER_TAG: owner}, statuses=_UNFINISHED)):
        instance.report_run_canceled(run, "The round was closed. Another takes its other sites.")
