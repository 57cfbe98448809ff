"""What is known of a run while it goes and after it ends."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from scrape_assets.core.campaign.model import RunOptions


class RunStatus(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    PAUSED = "paused"
    """Stopped by the user; the campaign's schedule waits until it is resumed."""
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    """Stopped by a crash or a shutdown, not by the user."""


class Fault(StrEnum):
    """Why a run failed."""

    INPUT = "input"
    ABORT = "abort"
    CRASH = "crash"


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRecord:
    run_id: str
    campaign: str
    status: RunStatus
    options: RunOptions
    started_at: datetime
    first_started_at: datetime
    """The start of the earliest run whose work this one goes on with."""
    ended_at: datetime | None = None
    stage: str | None = None
    done: int = 0
    total: int | None = None
    rate: float | None = None
    """Units of the stage done a second, lately."""
    error: str | None = None
    fault: Fault | None = None
    stop_as: RunStatus | None = None
    """Once set, the run stops and ends with this status."""

    @property
    def seconds_left(self) -> float | None:
        """How long the current stage will still take at its present rate."""
        if self.total is None or not self.rate:
            return None
        return max(self.total - self.done, 0) / self.rate

    @property
    def is_resumable(self) -> bool:
        return self.status in (RunStatus.PAUSED, RunStatus.CANCELLED, RunStatus.INTERRUPTED)
