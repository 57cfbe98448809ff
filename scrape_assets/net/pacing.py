"""The per-host rate limit, measured as the server sees it, and its circuit breaker.

A host gets one request at a time, and the next no sooner than an interval after the last reply
began. That is a token bucket of burst 1 which no handshake or network delay can squeeze.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Protocol

import httpx

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.guard import literal_address
from scrape_assets.net.replies import FetchError

FAILURES_TO_OPEN = 10
OPEN_SECONDS = 30


class Breaker:
    """Requests to a host go one at a time, so the first after the rest is the half-open probe."""

    def __init__(self) -> None:
        self.failures = 0
        self._open_until = 0.0

    def rest_left(self, now: float) -> float:
        """The seconds until a request may go."""
        return max(self._open_until - now, 0)

    def record(self, *, failed: bool, now: float) -> None:
        self.failures = self.failures + 1 if failed else 0
        if self.failures >= FAILURES_TO_OPEN:
            self._open_until = now + OPEN_SECONDS


_SLOWEST_INTERVAL = 10
_RECOVERY_PER_SUCCESS = 0.9
_LEASE_MARGIN = 60
PEAK_KEPT_SECONDS = 30 * 86_400


class PaceStore(Protocol):
    """The limits on hosts and addresses, shared by every process that crawls."""

    async def acquire(self, host: str, lease: float) -> float:
        """Take the host for at most `lease` seconds and return 0, or say how long to wait."""

    async def release(self, host: str, pause: float) -> None:
        """Give the host back, to be taken again after `pause` seconds."""

    async def peak(self, address: str) -> float | None:
        """The requests a second above which an address began to refuse, if it has lately."""

    async def keep_peak(self, address: str, rate: float) -> None:
        """Remember that rate for `PEAK_KEPT_SECONDS`."""


def pace_key(url: httpx.URL) -> str:
    """A name is one host whatever its port or `www`; a bare address has a host on each port."""
    host = url.raw_host.decode()
    if url.port and literal_address(host):
        return f"{host}:{url.port}"
    return host.removeprefix("www.").rstrip(".")


@dataclass(slots=True)
class Turn:
    """One request's hold on a host: when its reply began, and any Retry-After."""

    replied_at: float | None = None
    retry_after: float = 0


class Host:
    def __init__(self, key: str, store: PaceStore, interval: float) -> None:
        self._key = key
        self._store = store
        self._usual_interval = self._safe_interval = interval
        self.interval = interval
        """Longer than usual after a 429."""
        self.crawl_delay = 0.0
        self.breaker = Breaker()
        self.reading_robots = asyncio.Lock()
        self.reading_issuer = asyncio.Lock()
        self._queue = asyncio.Lock()
        self._replied_at = self._away_until = -float("inf")

    @property
    def pause_left(self) -> float:
        """What remains of the last reply's Retry-After."""
        return max(self._away_until - time.monotonic(), 0)

    @property
    def safe_interval(self) -> float | None:
        """The interval worth starting from next time, if the usual one is too short."""
        return self._safe_interval if self._safe_interval > self._usual_interval else None

    def slow_to(self, interval: float) -> None:
        self.interval = max(self.interval, min(interval, _SLOWEST_INTERVAL))
        self._safe_interval = self.interval

    def record(self, error: FetchError | None) -> None:
        self.breaker.record(failed=error is not None and error.temporary, now=time.monotonic())
        if error is None:
            self.interval = max(self.interval * _RECOVERY_PER_SUCCESS, self._usual_interval)
        elif error.http_status == 429:
            self.slow_to(self.interval * 2)

    @asynccontextmanager
    async def turn(self, deadline: Deadline) -> AsyncIterator[Turn]:
        """Wait for the host, and hold it for one request."""
        async with self._queue:
            await self._wait(deadline)
            turn = Turn()
            try:
                yield turn
            finally:
                self._replied_at = turn.replied_at or time.monotonic()
                self._away_until = self._replied_at + turn.retry_after
                pause = max(self.interval, self.crawl_delay, turn.retry_after)
                await self._store.release(self._key, self._replied_at + pause - time.monotonic())

    async def _wait(self, deadline: Deadline) -> None:
        if rest := self.breaker.rest_left(time.monotonic()):
            reason = f"left alone after {FAILURES_TO_OPEN} failures in a row"
            raise FetchError(
                SiteStatus.HTTP_ERROR, "circuit_open", reason, temporary=True, retry_in=rest
            )
        # The delay may have been learned since the last turn, from the reply to that very turn.
        wait = self._replied_at + max(self.interval, self.crawl_delay) - time.monotonic()
        if wait > 0:
            await self._sleep(wait, deadline)
        while wait := await self._store.acquire(self._key, deadline.left + _LEASE_MARGIN):
            await self._sleep(wait, deadline)

    async def _sleep(self, seconds: float, deadline: Deadline) -> None:
        """Only a wait that the site asked for counts against its deadline."""
        if seconds <= self.interval:
            await asyncio.sleep(seconds)
        elif seconds < deadline.left:
            await deadline.sleep(seconds)
        elif seconds <= self.crawl_delay:
            reason = f"its Crawl-delay of {self.crawl_delay:g} s does not fit the deadline"
            raise FetchError(SiteStatus.ROBOTS_DENIED, "crawl_delay", reason, temporary=True)
        else:
            reason = f"it asked us to stay away for another {seconds:.0f} s"
            raise FetchError(SiteStatus.BLOCKED, "retry_after", reason, temporary=True)
