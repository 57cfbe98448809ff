"""Alerts, one for each cause until it is resolved, and where each has been sent."""

import json
from datetime import UTC, datetime, timedelta

from scrape_assets.core.campaign.options import AlertKind
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.state import StateStore, now
from scrape_assets.operations.alerts.rules import Alert, AlertFinding

_OPEN = "resolved_at IS NULL AND dismissed_at IS NULL"
_SEND_WITHIN = timedelta(days=1)


class AlertStore(StateStore):
    def note(self, campaign: str, run_id: str, finding: AlertFinding) -> Alert | None:
        """Raise, repeat or resolve the finding's alert. Returns it if it is new."""
        cause = (campaign, finding.kind, finding.subject)
        if finding.message is None:
            self._execute(
                "UPDATE alerts SET resolved_at = ? WHERE resolved_at IS NULL"
                " AND campaign = ? AND kind = ? AND subject = ?",
                *(now(), *cause),
            )
            return None
        (row,) = self._execute(
            "INSERT INTO alerts (campaign, kind, subject, message, run_id, raised_at, seen_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET runs = runs + 1,"
            " message = excluded.message, run_id = excluded.run_id, seen_at = excluded.seen_at"
            " RETURNING *",
            *(*cause, finding.message, run_id, now(), now()),
        )
        return Alert(**row) if row["runs"] == 1 else None

    def latest(self, *, campaign: str | None, only_open: bool, limit: int) -> list[Alert]:
        """Not those of a campaign whose file has been removed, which nothing else shows."""
        names = [name for name in Campaigns(self._home).names() if campaign in (None, name)]
        rows = self._execute(
            "SELECT * FROM alerts WHERE campaign IN (SELECT value FROM json_each(?))"  # noqa: S608
            f" AND (NOT ? OR {_OPEN}) ORDER BY alert_id DESC LIMIT ?",
            *(json.dumps(names), only_open, limit),
        )
        return [Alert(**row) for row in rows]

    def broken_schedules(self) -> dict[str, str]:
        """The message of each campaign's unresolved alert of that kind, dismissed or not."""
        sql = "SELECT campaign, message FROM alerts WHERE resolved_at IS NULL AND kind = ?"
        rows = self._execute(sql, AlertKind.BROKEN_SCHEDULE)
        return {row["campaign"]: row["message"] for row in rows}

    def failed_runs(self, campaign: str) -> dict[str, str]:
        """The latest run with each cause of failure that is not resolved."""
        sql = "SELECT * FROM alerts WHERE resolved_at IS NULL AND campaign = ? AND kind = ?"
        rows = self._execute(sql, campaign, AlertKind.RUN_FAILED)
        return {row["subject"]: row["run_id"] for row in rows}

    def open_counts(self) -> dict[str, int]:
        sql = f"SELECT campaign, count(*) AS n FROM alerts WHERE {_OPEN} GROUP BY 1"  # noqa: S608
        return {row["campaign"]: row["n"] for row in self._execute(sql)}

    def dismiss(self, alert_id: int) -> Alert | None:
        rows = self._execute(
            "UPDATE alerts SET dismissed_at = coalesce(dismissed_at, ?) WHERE alert_id = ?"
            " RETURNING *",
            *(now(), alert_id),
        )
        return Alert(**rows[0]) if rows else None

    def unsent(self, target: str) -> list[Alert]:
        """The open alerts, seen lately, that have not reached `target`."""
        rows = self._execute(
            f"SELECT * FROM alerts WHERE {_OPEN} AND seen_at > ? AND instr(sent_to, ?) = 0"  # noqa: S608
            " ORDER BY alert_id",
            *((datetime.now(UTC) - _SEND_WITHIN).isoformat(), target),
        )
        return [Alert(**row) for row in rows]

    def mark_sent(self, alert_id: int, target: str) -> None:
        self._execute(
            "UPDATE alerts SET sent_at = coalesce(sent_at, ?), sent_to = sent_to || ? || ' '"
            " WHERE alert_id = ?",
            *(now(), target, alert_id),
        )

    def remove(self, campaign: str) -> None:
        self._execute("DELETE FROM alerts WHERE campaign = ?", campaign)
