"""The coordinator's side: sending shards out, and taking in their results, until no site is left.

Celery notices a dead worker only after an hour, and a queue that Redis lost never. So nothing rests
on a step's fate: a site counts once its result is loaded, and the rest go out in another round.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Protocol
from uuid import uuid4

from scrape_assets.core.errors import AbortError, ClusterError
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.pipeline.cluster.bucket import Bucket, folder_id
from scrape_assets.pipeline.cluster.payloads import Order, Results
from scrape_assets.pipeline.cluster.registry import Registry, Round, ShardState
from scrape_assets.pipeline.crawl.store import bucket_of
from scrape_assets.pipeline.run import RunContext

# Each step's message lists all the steps of its run, so a run's cost is their number squared.
MAX_SHARDS = 256
SILENCE_SECONDS = 60
OUTAGE_SECONDS = 120
_FRUITLESS_ROUNDS = 3
_POLL_SECONDS = 0.5
_PAYLOADS_AT_ONCE = 8


class Steps(Protocol):
    """A round's Dagster run."""

    failure: str | None
    """Why it failed, once it has."""

    def has_ended(self) -> bool: ...

    def waiting_for(self) -> str | None:
        """What the steps that no worker has taken are waiting for, if there can be any."""

    def let_finish(self) -> None:
        """Give the run a moment to note that its last steps have ended."""


Dispatch = Callable[[Round, int], AbstractContextManager[Steps]]
"""Runs a step for each of so many shards, for as long as its block lasts."""


@dataclass(frozen=True, slots=True)
class Work:
    remaining: Callable[[], Sequence[str]]
    """The sites whose results are not yet loaded."""
    order: Callable[[Sequence[str]], Order]
    load: Callable[[Results], None]


def split(sites: Sequence[str], size: int) -> list[list[str]]:
    """Shards of about `size` sites. A host's sites stay together, as they queue for it anyway."""
    count = -(-len(sites) // size)
    shards: dict[int, list[str]] = {}
    for site in sites:
        shards.setdefault(bucket_of(site, count), []).append(site)
    return list(shards.values())


class Rounds:
    def __init__(self, run: RunContext, dispatch: Dispatch, work: Work) -> None:
        self._run, self._dispatch, self._work = run, dispatch, work
        self._bucket, self._registry = Bucket(run.settings), Registry(run.settings)
        self._owner = f"{folder_id(run.home)}/{run.campaign.name}"

    def work_all(self) -> None:
        self._clear()
        fruitless = 0
        while sites := self._work.remaining():
            shards = split(sites, self._run.settings.shard_sites)[:MAX_SHARDS]
            setback = "a worker was lost or its step failed; the shard runs in PostgreSQL say more"
            try:
                setback = self._send_out(shards) or setback
            except ClusterError as error:
                setback = str(error)
                self._wait_out_outage()
            left = len(self._work.remaining())
            fruitless = fruitless + 1 if left == len(sites) else 0
            if fruitless == _FRUITLESS_ROUNDS:
                raise AbortError(f"the cluster finished no site in {fruitless} tries: {setback}")
            if undone := left - len(sites) + sum(map(len, shards)):
                self._run.add_message(
                    f"Sending the unfinished sites ({undone:,}) out again: {setback}."
                )

    def _send_out(self, shards: Sequence[Sequence[str]]) -> str | None:
        """Work one round, and say why its run failed if it did."""
        round_, server = Round(self._owner, uuid4().hex), self._registry.server_id()

        def keep_open() -> None:
            if self._registry.server_id() != server:
                raise ClusterError("Redis restarted")
            self._registry.keep_open(round_)

        self._registry.open(round_)
        try:
            with Heartbeat(keep_open, _POLL_SECONDS) as lease:
                for number, sites in enumerate(shards):
                    lease.check()
                    self._bucket.put(round_.order_name(number), self._work.order(sites).packed())
                with self._dispatch(round_, len(shards)) as steps:
                    self._follow(round_, len(shards), steps, lease)
                    failure = steps.failure
        except BaseException:
            # An outage here must not hide the first fault. The next run or `forget` clears up.
            with suppress(ClusterError):
                self._registry.close(self._owner)
            with suppress(ClusterError):
                self._bucket.delete(self._bucket.names(self._owner))
            raise
        self._clear()
        return failure

    def _follow(self, round_: Round, shards: int, steps: Steps, lease: Heartbeat) -> None:
        heard_at, has_told = time.monotonic(), False
        while True:
            # Read before the results, so that an ended shard's last payload is among them.
            has_ended = steps.has_ended()
            states = set(self._registry.states(round_, shards))
            self._collect(round_)
            lease.check()
            if states == {ShardState.ENDED}:
                steps.let_finish()
            if has_ended or states <= {ShardState.ENDED, ShardState.LOST}:
                return
            if ShardState.WORKING in states:
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > SILENCE_SECONDS:
                # A worker that dies between taking a step and claiming its shard leaves no trace.
                if not (awaited := steps.waiting_for()):
                    return
                if not has_told:
                    self._run.add_message(f"Waiting for {awaited}.")
                heard_at, has_told = time.monotonic(), True
            time.sleep(_POLL_SECONDS)

    def _collect(self, round_: Round) -> None:
        names = self._bucket.names(round_.results_folder)
        with ThreadPoolExecutor(_PAYLOADS_AT_ONCE) as downloads:
            for start in range(0, len(names), _PAYLOADS_AT_ONCE):
                batch = names[start : start + _PAYLOADS_AT_ONCE]
                for results in map(Results.unpacked, downloads.map(self._bucket.get, batch)):
                    self._work.load(results)
                    if results.abort:
                        raise AbortError(results.abort)
                self._bucket.delete(batch)

    def _clear(self) -> None:
        self._registry.close(self._owner)
        self._bucket.delete(self._bucket.names(self._owner))

    def _wait_out_outage(self) -> None:
        give_up_at = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                return self._clear()
            except ClusterError:
                if time.monotonic() > give_up_at:
                    raise
                time.sleep(_POLL_SECONDS)
