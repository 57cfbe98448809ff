"""Rate limits and quotas for outside services, shared by every run on one data folder."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from time import sleep, time

from scrape_assets.core.errors import AbortError
from scrape_assets.core.home import Home
from scrape_assets.core.state import StateStore


class AllowanceSpentError(AbortError):
    """One more request would pass the allowance."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Allowance:
    gap_seconds: float = 0
    """The pause between a reply and the next request."""
    requests: float = math.inf
    received_bytes: float = math.inf
    period: str = ""
    """Names the day or run that the counts belong to; they start afresh when it changes."""
    when_spent: str = ""


@dataclass(slots=True, kw_only=True)
class Usage:
    period: str
    requests: int = 0
    received_bytes: int = 0
    last_at: float = 0


class Meter(StateStore):
    """Lets one request through at a time, and stores the count so that a restart keeps it."""

    def __init__(self, home: Home, name: str, allowance: Allowance) -> None:
        super().__init__(home)
        self._name, self._allowance = name, allowance

    def usage(self) -> Usage:
        period = self._allowance.period
        sql = "SELECT period, requests, received_bytes, last_at FROM usage WHERE meter = ?"
        rows = self._execute(sql, self._name)
        usage = Usage(**rows[0]) if rows else Usage(period=period)
        return usage if usage.period == period else Usage(period=period, last_at=usage.last_at)

    @contextmanager
    def turn(self) -> Iterator[Usage]:
        allowance = self._allowance
        with self._home.lock(f"usage.{self._name}"):
            usage = self.usage()
            if (
                usage.requests >= allowance.requests
                or usage.received_bytes >= allowance.received_bytes
            ):
                raise AllowanceSpentError(allowance.when_spent)
            # A clock that was set back must not lengthen the pause.
            remaining = allowance.gap_seconds - max(0, time() - usage.last_at)
            if remaining > 0:
                sleep(remaining)
            usage.requests += 1
            self._record(usage)
            try:
                yield usage
            finally:
                self._record(usage)

    def _record(self, usage: Usage) -> None:
        usage.last_at = time()
        self._execute("REPLACE INTO usage VALUES (?, ?, ?, ?, ?)", self._name, *astuple(usage))
