"""Finds how many requests a second a resolver or a shared address takes.

The rate grows with each answer until requests are lost. It is then cut below what got through, and
follows the curve of TCP CUBIC (RFC 9438): soon back near that peak, slowly past it, and then ever
faster, in case the limit has gone.
"""

import asyncio
import math
import time
from collections import deque

_GAIN_PER_ANSWER = 2
_CUT = 0.8
_SECONDS_TO_PEAK = 6
_FIRST_BURST = 10
_BURST_SECONDS = 0.1
_REMEMBERED_SECONDS = 15
_REST_SECONDS = (0.5, 1, 2, 4, 8, 16, 32)
# Fewer losses than these are the affair of single sites.
_FEWEST_LOSSES = 3
_LOSS_SHARE = 0.1
_FEWEST_JUDGED = 20


class AdaptiveRate:
    """`peak` is a rate at which requests were lost before, if one is known."""

    def __init__(
        self, start: float, *, floor: float, ceiling: float = math.inf, peak: float | None = None
    ) -> None:
        self._floor, self._ceiling = min(floor, ceiling), ceiling
        self.per_second = min(start, ceiling)
        self.peak: float | None = None
        self._tokens = min(_FIRST_BURST, ceiling)
        self._filled_at = time.monotonic()
        self._cut_at = -math.inf
        self._seconds_since_cut = 0.0
        self._rests = iter(_REST_SECONDS)
        self._answered: deque[float] = deque()
        self._lost: deque[float] = deque()
        self._waiting: deque[asyncio.Future[None]] = deque()
        if peak:
            self._cut_below(peak)

    @property
    def is_limited(self) -> bool:
        """Whether several requests have been lost while others were answered."""
        return self.peak is not None or len(self._lost) >= _FEWEST_LOSSES

    async def turn(self, *, is_retry: bool = False) -> None:
        """Wait until a request may go. A retry goes first."""
        if not self._waiting and self._take():
            return
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._release)
        waiter = loop.create_future()
        self._waiting.insert(0 if is_retry else len(self._waiting), waiter)
        await waiter

    def note_answer(self, sent_at: float) -> None:
        _remember(self._answered, sent_at)
        if self.peak is None:
            rate = self.per_second + _GAIN_PER_ANSWER
        else:
            # Time counts by answers, so that a rate which is not used does not grow.
            self._seconds_since_cut += 1 / self.per_second
            rate = self.peak * (
                1 + (1 - _CUT) * (self._seconds_since_cut / _SECONDS_TO_PEAK - 1) ** 3
            )
        self.per_second = min(max(rate, self._floor), self._ceiling)

    def note_loss(self, sent_at: float, *, is_repeat: bool = False) -> bool:
        """Say whether this loss, with those around it, has cut the rate.

        A site that goes on refusing speaks for itself, so a repeat is no reason for a cut.
        """
        if sent_at < self._cut_at or not self._answered:
            return False
        if self.peak and not self._seconds_since_cut:
            self._rest()
            return False
        if is_repeat:
            return False
        _remember(self._lost, sent_at)
        seconds = max(_FEWEST_JUDGED / self.per_second, 1)
        answered, lost = (
            sum(sent_at - seconds < at <= sent_at for at in times)
            for times in (self._answered, self._lost)
        )
        if lost < max(_FEWEST_LOSSES, _LOSS_SHARE * answered):
            return False
        # A ban leaves few answers, which say little of what is allowed.
        self._cut_below(min(max(answered / seconds, (self.peak or 0) / 2), self.per_second))
        self._cut_at = time.monotonic()
        return True

    def _rest(self) -> None:
        """Nothing has got through since the cut, so the limit bans us for a while."""
        if seconds := next(self._rests, 0):
            self._tokens = -seconds * self.per_second
            self._cut_at = self._filled_at = time.monotonic()

    def _cut_below(self, peak: float) -> None:
        self.peak = max(peak, self._floor)
        self.per_second = min(max(self.peak * _CUT, self._floor), self._ceiling)
        self._seconds_since_cut = 0
        self._tokens = min(self._tokens, 1)
        self._lost.clear()
        self._rests = iter(_REST_SECONDS)

    def _take(self) -> bool:
        now = time.monotonic()
        room = max(self.per_second * _BURST_SECONDS + 1, self._tokens)
        self._tokens = min(self._tokens + (now - self._filled_at) * self.per_second, room)
        self._filled_at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def _release(self) -> None:
        """All that are due go at once: a busy event loop would hold back a chain of sleeps."""
        while self._waiting and (self._waiting[0].done() or self._take()):
            if not (waiter := self._waiting.popleft()).done():
                waiter.set_result(None)
        if self._waiting:
            wait = max((1 - self._tokens) / self.per_second, 0.001)
            asyncio.get_running_loop().call_later(wait, self._release)


def _remember(times: deque[float], at: float) -> None:
    times.append(at)
    while times[0] < at - _REMEMBERED_SECONDS:
        times.popleft()
