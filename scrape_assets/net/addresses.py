"""The limits on one IP address, which many sites may share."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from scrape_assets.net.config import HttpConfig
from scrape_assets.net.pacing import Host, PaceStore
from scrape_assets.net.rate import AdaptiveRate
from scrape_assets.net.replies import FetchError

_HOSTS_AT_FIRST = 10
_LOWEST_RATE = 2
# nginx's rate limit answers 503 unless told otherwise.
OVERLOADS = frozenset({"http_429", "http_503"})


class Address:
    """This process's share of an address. The store holds the rate of a whole run."""

    def __init__(
        self, address: str, config: HttpConfig, store: PaceStore, *, slots: int, peak: float | None
    ) -> None:
        self._address = address
        self._store = store
        self._processes = config.processes
        self._slots = asyncio.Semaphore(slots)
        self.rate = AdaptiveRate(
            config.requests_per_second * _HOSTS_AT_FIRST,
            floor=_LOWEST_RATE / config.processes,
            peak=peak and peak / config.processes,
        )

    @asynccontextmanager
    async def turn(self, host: Host) -> AsyncIterator[None]:
        """Wait for the address, and learn from the outcome of the request in the block."""
        async with self._slots:
            await self.rate.turn()
            sent_at, is_repeat = time.monotonic(), host.breaker.failures > 0
            try:
                yield
            except FetchError as error:
                if error.kind not in OVERLOADS:
                    if error.http_status:
                        self.rate.note_answer(sent_at)
                elif self.rate.note_loss(sent_at, is_repeat=is_repeat) and self.rate.peak:
                    await self._store.keep_peak(self._address, self.rate.peak * self._processes)
                raise
            self.rate.note_answer(sent_at)
