"""A rate limit for the loopback servers."""

import time
from collections import deque


class RateLimit:
    """Allows so many requests in any one second."""

    def __init__(self, per_second: int) -> None:
        self._allowed_at: deque[float] = deque(maxlen=per_second)
        self.refused = 0

    def allows(self) -> bool:
        now, times = time.monotonic(), self._allowed_at
        if len(times) == times.maxlen and now - times[0] < 1:
            self.refused += 1
            return False
        times.append(now)
        return True
