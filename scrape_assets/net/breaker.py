"""A circuit breaker: a host that keeps failing is left alone, then probed with one request."""

FAILURES_TO_OPEN = 10
OPEN_SECONDS = 30


class Breaker:
    """Requests to a host go one at a time, so the first after the rest is the half-open probe."""

    def __init__(self) -> None:
        self._failures = 0
        self._open_until = 0.0

    def rest_left(self, now: float) -> float:
        """The seconds until a request may go."""
        return max(self._open_until - now, 0)

    def record(self, *, failed: bool, now: float) -> None:
        self._failures = self._failures + 1 if failed else 0
        if self._failures >= FAILURES_TO_OPEN:
            self._open_until = now + OPEN_SECONDS
