"""`ui`'s side of Dagster's GraphQL API: it hands runs over, and keeps the schedules current."""

from contextlib import suppress
from itertools import count
from typing import Any

import httpx

from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.operations.alerts.reporting import report_unstarted
from scrape_assets.operations.dagster_names import (
    JOBS,
    LOCATION,
    PARTITION_SETS,
    PARTITION_TAG,
    REPOSITORY,
    SCHEDULE_TAG,
    run_config,
)
from scrape_assets.operations.run_queue import Launcher, QueuedRun
from scrape_assets.operations.schedules import scheduled_campaigns
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.recipes.files import kind_of
from scrape_assets.service.system import DaemonState

_TIMEOUT_SECONDS = 180
_STEPS_PER_COMPARISON = 10
_REPOSITORY = {"repositoryLocationName": LOCATION, "repositoryName": REPOSITORY}
_ERROR = "__typename ... on Error { message }"
_DAEMONS = "{ instance { daemonHealth { allDaemonStatuses { required healthy } } } }"
_RELOAD = f"""mutation ($name: String!) {{
    reloadRepositoryLocation(repositoryLocationName: $name) {{ {_ERROR} }}
}}"""
_SCHEDULES = """query ($of: RepositorySelector!) { schedulesOrError(repositorySelector: $of) {
    ... on Schedules { results { id name tags { key value } scheduleState { id status } } }
} }"""
_START = "mutation ($it: ScheduleSelector!) { startSchedule(scheduleSelector: $it) { __typename } }"
_STOP = "mutation ($id: String) { stopRunningSchedule(id: $id) { __typename } }"
_LAUNCH = f"""mutation (
    $of: RepositorySelector!, $set: String!, $key: String!, $run: ExecutionParams!
) {{
    addDynamicPartition(repositorySelector: $of, partitionsDefName: $set, partitionKey: $key) {{
        __typename
    }}
    launchRun(executionParams: $run) {{ {_ERROR} }}
}}"""


class _NoAnswerError(ScrapeAssetsError):
    pass


class DagsterLink:
    """Make one just before Dagster starts, so that it knows which schedules Dagster has loaded."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._files = self._file_times()
        self._scheduled = self._loaded = scheduled_campaigns(store.campaigns)
        self._switched_off: set[str] | None = None
        self._steps = count(1)
        self.url = ""

    def daemon_state(self, before: DaemonState) -> DaemonState:
        """What the webserver says of the daemon's heartbeats."""
        try:
            daemons = self._ask(_DAEMONS)["instance"]["daemonHealth"]["allDaemonStatuses"]
        except _NoAnswerError:
            daemons = []
        if daemons and all(daemon["healthy"] for daemon in daemons if daemon["required"]):
            return DaemonState.RUNNING
        return before if before == DaemonState.STARTING else DaemonState.UNHEALTHY

    def keep_in_step(self) -> None:
        """What gets no answer is tried again by the next call."""
        with suppress(_NoAnswerError):
            for entry in self._store.queue.wanted():
                if entry.launcher == Launcher.UI:
                    self._hand_over(entry)
            self._reload_if_changed()
            self._set_switches()

    def _hand_over(self, entry: QueuedRun) -> None:
        store, slug = self._store, entry.campaign
        try:
            kind = kind_of(store.campaigns.load(slug))
        except InputError as error:
            report_unstarted(store.settings, entry, str(error))
            return
        run = {
            "selector": {**_REPOSITORY, "jobName": JOBS[kind]},
            "runConfigData": run_config(entry.options),
            "executionMetadata": {"tags": [{"key": PARTITION_TAG, "value": slug}]},
        }
        # Dagster's queue makes an entry of its own, and a pause must not fall between the two.
        with store.queue.lock():
            if not store.queue.get(entry.run_id):
                return
            reply = self._ask(_LAUNCH, of=_REPOSITORY, set=PARTITION_SETS[kind], key=slug, run=run)
            if (launched := reply["launchRun"])["__typename"] == "LaunchRunSuccess":
                store.queue.remove(entry.run_id)
                return
        cause = launched.get("message") or launched["__typename"]
        report_unstarted(store.settings, entry, f"Dagster did not take it: {cause}")

    def _reload_if_changed(self) -> None:
        if (files := self._file_times()) != self._files:
            self._files, self._scheduled = files, scheduled_campaigns(self._store.campaigns)
        if self._scheduled != self._loaded:
            self._ask(_RELOAD, name=LOCATION)
            self._loaded, self._switched_off = self._scheduled, None

    def _set_switches(self) -> None:
        store = self._store
        off = (store.runs.paused() | store.stopped_schedules.all()) & set(self._loaded)
        # Switched off in Dagster and on again here between two steps, it would seem unchanged.
        is_due = self._loaded and next(self._steps) % _STEPS_PER_COMPARISON == 0
        if off == self._switched_off and not is_due:
            return
        found = self._ask(_SCHEDULES, of=_REPOSITORY)["schedulesOrError"]
        for schedule in found.get("results", ()):
            slug = {tag["key"]: tag["value"] for tag in schedule["tags"]}.get(SCHEDULE_TAG)
            is_on = schedule["scheduleState"]["status"] == "RUNNING"
            # Read again, since the user may just have used the switch.
            is_wanted = not (
                store.runs.is_paused(str(slug)) or slug in store.stopped_schedules.all()
            )
            if is_on and not is_wanted:
                self._ask(_STOP, id=schedule["scheduleState"]["id"])
            elif is_wanted and not is_on:
                self._ask(_START, it={**_REPOSITORY, "scheduleName": schedule["name"]})
        self._switched_off = off

    def _file_times(self) -> dict[str, int]:
        campaigns, times = self._store.campaigns, {}
        for slug in campaigns.names():
            with suppress(OSError):
                times[slug] = campaigns.path(slug).stat().st_mtime_ns
        return times

    def _ask(self, query: str, **variables: object) -> Any:
        try:
            reply = httpx.post(
                f"{self.url}/graphql",
                json={"query": query, "variables": variables},
                headers={b"Authorization": f"Bearer {self._store.token}".encode()},
                timeout=_TIMEOUT_SECONDS,
                trust_env=False,
            )
            if data := reply.json()["data"]:
                return data
        except (httpx.HTTPError, ValueError, KeyError) as error:
            raise _NoAnswerError(str(error)) from None
        raise _NoAnswerError(reply.text)
