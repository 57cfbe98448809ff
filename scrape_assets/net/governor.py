"""Finds how many sites the link, the processor and the memory can carry at once.

The number starts low, and grows with each page that comes in good time. When pages come late and
the link carries about as much as it ever has, they are queueing for it, and the number falls. Late
pages on a link with room come from slow sites, and are waited for.
"""

import math
from collections import deque

import psutil

_PERIOD_SECONDS = 2
_PERIODS_REMEMBERED = 15
_FEWEST_PAGES = 4
_LATE_SECONDS = 3
_LATEST_SECONDS = 10
_GOOD_TIME = 2 / 3
_FIRST_GAIN = 3
_LATER_GAIN = 1
_CUT = 2 / 3
_FULL = 0.6
_IDLE_BYTES_PER_SECOND = 10_000
# With this much work waiting, more sites would only take more memory.
_BUSY_SECONDS = 0.15
_MAX_LAG_SECONDS = 1
_MIN_FREE_BYTES = 200 * 2**20


class Governor:
    """Times are by `time.monotonic`, and `received` is a running count of bytes."""

    def __init__(self, start: int, ceiling: int, *, max_memory: int) -> None:
        self.limit = min(start, ceiling)
        self.open_visits = 0
        self.congested_at = -math.inf
        self._ceiling = ceiling
        self._max_memory = max_memory
        self._gain = _FIRST_GAIN
        self._is_strained = False
        self._late: float = _LATE_SECONDS
        self._page_seconds: list[float] = []
        self._period: tuple[float, int] | None = None
        self._throughputs: deque[float] = deque(maxlen=_PERIODS_REMEMBERED)

    def note_page(self, seconds: float) -> None:
        """Take the time from connecting to the end of a page. Silent sites tell nothing."""
        self._page_seconds.append(seconds)
        if seconds < self._late * _GOOD_TIME:
            self._grow(self._gain)

    def adjust(self, now: float, *, received: int, lag: float, memory: int) -> None:
        """`lag` is how long work waits for the processor."""
        # A process seldom hands memory back, so only a new high counts, or it would never recover.
        is_full = memory > self._max_memory or psutil.virtual_memory().available < _MIN_FREE_BYTES
        self._max_memory = max(self._max_memory, memory)
        self._is_strained = is_full or lag > _BUSY_SECONDS
        # A cut eases nothing until the visits above it have ended.
        if (is_full or lag > _MAX_LAG_SECONDS) and self.open_visits <= self.limit:
            self._cut()
        since, before = self._period = self._period or (now, received)
        if now - since >= _PERIOD_SECONDS:
            self._judge_link(now, (received - before) / (now - since))
            self._period = now, received

    def _judge_link(self, now: float, throughput: float) -> None:
        self._throughputs.append(throughput)
        is_idle = throughput < _IDLE_BYTES_PER_SECOND
        if is_idle and now - self.congested_at > _LATEST_SECONDS:
            self._grow(self.limit)
        if len(self._page_seconds) < _FEWEST_PAGES:
            return
        times, self._page_seconds = sorted(self._page_seconds), []
        slow = times[len(times) * 3 // 4 - 1]
        has_room = is_idle or throughput < _FULL * max(self._throughputs)
        if slow > self._late and (not has_room or slow > _LATEST_SECONDS):
            self.congested_at = now
            self._cut()
        elif has_room:
            self._late = min(max(2 * slow, _LATE_SECONDS), _LATEST_SECONDS)

    def _grow(self, sites: int) -> None:
        """A limit that is far from reached has not been put to the test."""
        if self.limit <= 2 * self.open_visits and not self._is_strained:
            self.limit = min(self.limit + sites, self._ceiling)

    def _cut(self) -> None:
        self.limit = max(min(self.limit, int(self.open_visits * _CUT)), 1)
        self._gain = _LATER_GAIN
