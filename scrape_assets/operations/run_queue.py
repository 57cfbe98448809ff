"""The runs asked for in the background, from the request until their process ends."""

import json
from dataclasses import asdict
from datetime import datetime

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.models import Record
from scrape_assets.core.state import StateStore, now, with_json


class QueuedRun(Record):
    campaign: str
    options: RunOptions
    queued_at: datetime
    pid: int | None
    """Its process, once it has one."""
    process_created: float | None
    """When that process began, since a pid is used again after a reboot."""


class RunQueue(StateStore):
    def add(self, campaign: str, options: RunOptions) -> None:
        sql = "INSERT OR REPLACE INTO queue (campaign, options, queued_at) VALUES (?, ?, ?)"
        self._execute(sql, campaign, json.dumps(asdict(options)), now())

    def entries(self) -> dict[str, QueuedRun]:
        """By campaign, oldest first."""
        rows = self._execute("SELECT * FROM queue ORDER BY queued_at")
        return {row["campaign"]: QueuedRun(**with_json(row, "options")) for row in rows}

    def assign(self, campaign: str, pid: int, created: float) -> None:
        sql = "UPDATE queue SET pid = ?, process_created = ? WHERE campaign = ?"
        self._execute(sql, pid, created, campaign)

    def remove(self, campaign: str) -> None:
        self._execute("DELETE FROM queue WHERE campaign = ?", campaign)
