"""Keeps every run on this machine, together, within what a service allows."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from time import sleep, time

from filelock import FileLock

from scrape_assets.core.errors import AbortError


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
    version: int = 1
    period: str
    requests: int = 0
    received_bytes: int = 0
    last_at: float = 0


class Meter:
    """Lets one request through at a time, counted in a file so that a restart forgets nothing."""

    def __init__(self, path: Path, allowance: Allowance) -> None:
        self._path = path
        self._allowance = allowance

    def usage(self) -> Usage:
        period = self._allowance.period
        try:
            usage = Usage(**json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return Usage(period=period)
        return usage if usage.period == period else Usage(period=period, last_at=usage.last_at)

    @contextmanager
    def turn(self) -> Iterator[Usage]:
        allowance = self._allowance
        with FileLock(self._path.with_suffix(".lock")):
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
        draft = self._path.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(usage)))
        draft.replace(self._path)
