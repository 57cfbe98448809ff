"""Classifies item failures, and aborts a harvest after too many of one kind in a row."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from typing import Self

from scrape_assets.core.errors import AbortError
from scrape_assets.core.status import SiteStatus
from scrape_assets.net.replies import FetchError

_GONE = (404, 410)


class Cause(Enum):
    """What it means when many items fail in the same way."""

    AUTHENTICATION = "authentication failed"
    BLOCK = "the site blocks us"
    LAYOUT = "the site's layout has changed"
    OUTAGE = "the site does not answer"
    ROBOTS = "robots.txt does not allow it"
    ITEM = "the items cannot be fetched"


@dataclass(frozen=True, slots=True)
class Failure:
    cause: Cause
    reason: str
    is_temporary: bool = False
    is_gone: bool = False
    is_site_wide: bool = False
    """Whether the whole site blocks us; a plain 403 may concern one page only."""

    @classmethod
    def of(cls, error: FetchError) -> Self:
        code, reason = error.http_status, error.reason
        if code == 401:
            cause = Cause.AUTHENTICATION
        elif error.status == SiteStatus.BLOCKED:
            cause = Cause.BLOCK
        elif error.temporary or error.status in (SiteStatus.DEAD, SiteStatus.TIMEOUT):
            cause = Cause.OUTAGE
        else:
            cause = Cause.ROBOTS if error.status == SiteStatus.ROBOTS_DENIED else Cause.ITEM
        if error.status == SiteStatus.UNSAFE_ADDRESS:
            reason += " (see SCRAPE_ASSETS_ALLOW_NETWORKS)"
        is_site_wide = error.status == SiteStatus.BLOCKED and error.kind != "http_403"
        return cls(cause, reason, error.temporary, code in _GONE, is_site_wide)

    @property
    def is_refusal(self) -> bool:
        return self.cause in (Cause.AUTHENTICATION, Cause.BLOCK)

    def abort(self, where: str) -> AbortError:
        if self.cause in (Cause.ITEM, Cause.ROBOTS):
            return AbortError(f"cannot read {where}: {self.reason}")
        return AbortError(f"{self.cause.value}: {self.reason} on {where}")


class Streak:
    """Counts consecutive failures by cause. A reply that rules a cause out resets its count."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._counts: Counter[Cause] = Counter()

    def rule_out(self, *causes: Cause) -> None:
        for cause in causes:
            del self._counts[cause]

    def add(self, failure: Failure) -> None:
        """Raises `AbortError` when they have become too many."""
        if failure.cause in (Cause.ITEM, Cause.ROBOTS):
            return
        self._counts[failure.cause] += 1
        count, limit = self._counts[failure.cause], self._limit
        if failure.is_site_wide:
            limit = (limit + 1) // 2
        elif failure.cause == Cause.OUTAGE:
            # One more, since by default that one is sent after the circuit breaker's rest.
            limit += 1
        if count >= limit:
            raise failure.abort(f"{count:,} items in a row")
