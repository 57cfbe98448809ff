"""The state and progress of runs, in SQLite so that any process can read it while a run writes."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.state import StateStore, now, with_json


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
    is_detached: bool = False
    """Whether it has a process of its own, with neither a terminal nor Dagster's daemon over it."""

    @property
    def seconds_left(self) -> float | None:
        """How long the current stage will still take at its present rate."""
        if self.total is None or not self.rate:
            return None
        return max(self.total - self.done, 0) / self.rate

    @property
    def is_resumable(self) -> bool:
        return self.status in (RunStatus.PAUSED, RunStatus.CANCELLED, RunStatus.INTERRUPTED)


# Past this age, what an unfinished run fetched no longer counts as part of the next one.
RESUME_WITHIN = timedelta(days=7)


_RECORDS = TypeAdapter(list[RunRecord])


class RunStore(StateStore):
    def begin(
        self, run_id: str, campaign: str, options: RunOptions, *, is_detached: bool = False
    ) -> RunRecord:
        """Record a start. The caller holds the campaign's lock, so no other run of it is alive."""
        self._mark_interrupted("campaign = ?", campaign)
        self.release(campaign)
        return self._add(run_id, campaign, options, RunStatus.RUNNING, is_detached=is_detached)

    def add_unstarted(
        self, run_id: str, campaign: str, options: RunOptions, status: RunStatus, error: str | None
    ) -> RunRecord | None:
        """Record a run that ended before it began, so that it is seen and can be resumed."""
        self._add(run_id, campaign, options, status)
        self.end(run_id, status, error, Fault.CRASH if error else None)
        return self.get(run_id)

    def _add(
        self,
        run_id: str,
        campaign: str,
        options: RunOptions,
        status: RunStatus,
        *,
        is_detached: bool = False,
    ) -> RunRecord:
        started = first = datetime.now(UTC)
        last = self.latest(campaign)
        unfinished = last and last.is_resumable and last.options == options
        if last and unfinished and started - last.first_started_at < RESUME_WITHIN:
            first = last.first_started_at
        self._execute(
            "INSERT INTO runs (run_id, campaign, status, options, started_at, first_started_at,"
            " is_detached) VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(run_id, campaign, status, json.dumps(asdict(options))),
            *(started.isoformat(), first.isoformat(), is_detached),
        )
        return self._select("WHERE run_id = ?", run_id)[0]

    def advance(
        self, run_id: str, stage: str, done: int, total: int | None, rate: float | None
    ) -> None:
        sql = "UPDATE runs SET stage = ?, done = ?, total = ?, rate = ? WHERE run_id = ?"
        self._execute(sql, stage, done, total, rate, run_id)

    def end(
        self, run_id: str, status: RunStatus, error: str | None = None, fault: Fault | None = None
    ) -> None:
        self._execute(
            "UPDATE runs SET status = ?, ended_at = ?, error = ?, fault = ?, rate = NULL"
            " WHERE run_id = ?",
            *(status, now(), error, fault, run_id),
        )

    def ask_to_stop(self, run_id: str, stop_as: RunStatus) -> None:
        self._execute("UPDATE runs SET stop_as = ? WHERE run_id = ?", stop_as, run_id)

    def add_message(self, run_id: str, text: str) -> None:
        self._execute("INSERT INTO messages VALUES (?, ?)", run_id, text)

    def messages(self, run_id: str) -> list[str]:
        sql = "SELECT text FROM messages WHERE run_id = ? ORDER BY rowid"
        return [row["text"] for row in self._execute(sql, run_id)]

    def get(self, run_id: str) -> RunRecord | None:
        return next(iter(self._select("WHERE run_id = ?", run_id)), None)

    def history(self, campaign: str, limit: int = 100) -> list[RunRecord]:
        """The campaign's runs, newest first."""
        return self._select("WHERE campaign = ? ORDER BY started_at DESC LIMIT ?", campaign, limit)

    def latest(self, campaign: str) -> RunRecord | None:
        return next(iter(self.history(campaign, 1)), None)

    def going(self, campaign: str) -> RunRecord | None:
        return next((each for each in self.all_going() if each.campaign == campaign), None)

    def all_going(self) -> list[RunRecord]:
        return self._select("WHERE status = 'running'")

    def latest_of_all(self) -> dict[str, RunRecord]:
        newest = "SELECT campaign, max(started_at) FROM runs GROUP BY campaign"
        records = self._select(f"WHERE (campaign, started_at) IN ({newest})")
        return {record.campaign: record for record in records}

    def hold(self, campaign: str) -> None:
        """Pause a campaign between runs, until `release` or its next run."""
        self._execute("INSERT OR IGNORE INTO holds VALUES (?)", campaign)

    def release(self, campaign: str) -> None:
        self._execute("DELETE FROM holds WHERE campaign = ?", campaign)

    def held(self) -> set[str]:
        return {row["campaign"] for row in self._execute("SELECT campaign FROM holds")}

    def paused(self) -> set[str]:
        latest = self.latest_of_all()
        return self.held() | {slug for slug in latest if latest[slug].status == RunStatus.PAUSED}

    def is_paused(self, campaign: str) -> bool:
        last = self.latest(campaign)
        return campaign in self.held() or (last is not None and last.status == RunStatus.PAUSED)

    def mark_dead_runs(self) -> None:
        """Mark as interrupted the runs whose process died before it could record their end."""
        for record in self.all_going():
            if not Campaigns(self._home).is_running(record.campaign):
                self._mark_interrupted("run_id = ?", record.run_id)

    def remove(self, campaign: str) -> None:
        runs = "SELECT run_id FROM runs WHERE campaign = ?"
        self._execute(f"DELETE FROM messages WHERE run_id IN ({runs})", campaign)  # noqa: S608
        self._execute("DELETE FROM runs WHERE campaign = ?", campaign)
        self.release(campaign)

    def _mark_interrupted(self, condition: str, value: str) -> None:
        self._execute(
            "UPDATE runs SET status = coalesce(stop_as, 'interrupted'), rate = NULL, ended_at = ?"  # noqa: S608
            f" WHERE status = 'running' AND {condition}",
            *(now(), value),
        )

    def _select(self, clauses: str, *params: object) -> list[RunRecord]:
        rows = self._execute(f"SELECT * FROM runs {clauses}", *params)  # noqa: S608
        return _RECORDS.validate_python([with_json(row, "options") for row in rows])
