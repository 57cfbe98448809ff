"""Lets pages that arrived together be worked on one at a time, with network events in between.

Hundreds in one pass of the event loop would hold it up for seconds, and the delay would pass for a
slow link or a resolver that drops questions.
"""

import asyncio
import time


class Backlog:
    def __init__(self) -> None:
        self._next = asyncio.Lock()
        self._last_wait = 0.0

    @property
    def seconds(self) -> float:
        """About how long a page now waits for the processor."""
        return self._last_wait if self._next.locked() else 0

    async def turn(self) -> None:
        """The caller has the processor until it next waits."""
        arrived = time.monotonic()
        async with self._next:
            await asyncio.sleep(0)
        self._last_wait = time.monotonic() - arrived
