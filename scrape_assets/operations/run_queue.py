"""The runs that have been asked for and have not begun, whoever will launch them."""

import json
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from datetime import datetime
from enum import StrEnum

import psutil

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.models import Record
from scrape_assets.core.state import StateStore, now, with_json

DAEMON_LOCK = "daemon"
"""Held while `ui` runs Dagster's daemon."""
# The system works out a process's start from its boot time, which shifts as the clock is set.
_CLOCK_SLACK_SECONDS = 2


class Launcher(StrEnum):
    TERMINAL = "terminal"
    DETACHED = "detached"
    """A process of its own, which waits for a free slot."""
    UI = "ui"
    """`ui` has yet to hand it to Dagster."""
    DAGSTER = "dagster"


class QueueState(StrEnum):
    WAITING = "waiting"
    STARTING = "starting"
    WITHDRAWN = "withdrawn"
    """Kept until its launcher has seen that."""


class QueuedRun(Record):
    run_id: str
    campaign: str
    options: RunOptions
    queued_at: datetime
    launcher: Launcher
    state: QueueState
    pid: int | None
    process_created: float | None
    """When that process began, since a pid is used again after a reboot."""

    @property
    def process(self) -> psutil.Process | None:
        """Its own process, if it has one that is alive."""
        if self.pid is None or self.process_created is None:
            return None
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            is_same = abs(process.create_time() - self.process_created) < _CLOCK_SLACK_SECONDS
            if is_same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


class RunQueue(StateStore):
    def lock(self) -> AbstractContextManager[object]:
        """Held to decide on the queue and the runs together."""
        return self._home.lock("queue")

    def add(
        self,
        run_id: str,
        campaign: str,
        options: RunOptions,
        launcher: Launcher,
        process: psutil.Process | None = None,
    ) -> None:
        state = QueueState.STARTING if launcher == Launcher.TERMINAL else QueueState.WAITING
        self._execute(
            "INSERT OR IGNORE INTO queue VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(run_id, campaign, json.dumps(asdict(options)), now(), launcher, state),
            *((process.pid, process.create_time()) if process else (None, None)),
        )

    def entries(self) -> list[QueuedRun]:
        """Oldest first, the withdrawn ones too."""
        rows = self._execute("SELECT * FROM queue ORDER BY queued_at")
        return [QueuedRun(**with_json(row, "options")) for row in rows]

    def wanted(self, campaign: str | None = None) -> list[QueuedRun]:
        return [
            entry
            for entry in self.entries()
            if entry.state != QueueState.WITHDRAWN and campaign in (None, entry.campaign)
        ]

    def get(self, run_id: str) -> QueuedRun | None:
        return next((entry for entry in self.entries() if entry.run_id == run_id), None)

    def mark(self, run_id: str, state: QueueState) -> None:
        sql = "UPDATE queue SET state = ? WHERE run_id = ? AND state <> 'withdrawn'"
        self._execute(sql, state, run_id)

    def remove(self, run_id: str) -> None:
        self._execute("DELETE FROM queue WHERE run_id = ?", run_id)
