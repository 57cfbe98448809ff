"""The time limit for one site."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.replies import FetchError


class Deadline:
    """Runs down only while we wait on the site, never while we queue for our own limits."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.left = seconds

    @asynccontextmanager
    async def running(self, at_most: float = math.inf) -> AsyncIterator[None]:
        """Charge the block's time. Raises `TimeoutError` when none is left, or after `at_most`."""
        if self.left <= 0:
            raise TimeoutError
        started, allowed = time.monotonic(), min(self.left, at_most)
        try:
            async with asyncio.timeout(allowed) as timeout:
                yield
        finally:
            self.left -= allowed if timeout.expired() else time.monotonic() - started

    async def sleep(self, seconds: float) -> None:
        self.left -= seconds
        await asyncio.sleep(seconds)

    def error(self) -> FetchError:
        """What a `TimeoutError` from `running` means."""
        reason = f"not done within {self.seconds:g} s" if self.left <= 0 else "no reply in time"
        return FetchError(SiteStatus.TIMEOUT, "timeout", reason, temporary=True)
