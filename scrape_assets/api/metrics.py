"""Prometheus metrics. They are read from the store at each scrape, so every launcher counts."""

from datetime import datetime
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from scrape_assets.api.context import Context
from scrape_assets.service.status import CampaignStatus, CampaignSummary, list_campaigns
from scrape_assets.service.system import DaemonState, system_health

# Each metric's meaning, and its place in a campaign's summary.
_PER_CAMPAIGN = {
    "open_alerts": ("Alerts neither resolved nor dismissed.", "open_alerts"),
    "leads": ("Leads in the last build.", "quality.row_count"),
    "quality_score": ("The last build's score, 0 to 1.", "quality.score"),
    "email_yield": ("The share of its leads with an email.", "quality.email_yield"),
    "failed_checks": ("Checks that the last build failed.", "quality.failed_checks"),
    "built_timestamp_seconds": ("When the last build was.", "quality.checked_at"),
    "next_run_timestamp_seconds": ("When the schedule fires next.", "next_run_at"),
    "stage_done": ("Units done in the latest run's stage.", "run.done"),
    "stage_units": ("Units in that stage.", "run.total"),
    "stage_rate": ("Units done a second, lately.", "run.rate"),
}


def metrics_text(context: Context) -> str:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="scrape_assets", registry=registry)

    system = system_health(context.store, context.dagster)
    for name, meaning, value in (
        ("daemon_up", "1 while schedules fire.", system.dagster.daemon == DaemonState.RUNNING),
        ("disk_free_bytes", "On the data folder's disk.", system.disk.free_bytes),
        ("memory_free_bytes", "Available on the machine.", system.memory.free_bytes),
        ("runs_running", "Runs that are going.", system.queue.running),
        ("runs_waiting", "Runs in the queue.", system.queue.waiting),
        ("exports_waiting", "Exports not yet written.", system.queue.exports_waiting),
    ):
        gauge(name, meaning).set(value)

    campaigns = list_campaigns(context.store)
    statuses = gauge("campaign_status", "1 for the present status.", "campaign", "status")
    for campaign in campaigns:
        for status in CampaignStatus:
            statuses.labels(campaign.name, status).set(campaign.status == status)
    for name, (meaning, path) in _PER_CAMPAIGN.items():
        each = gauge(f"campaign_{name}", meaning, "campaign")
        for campaign in campaigns:
            if (reading := _reading(campaign, path)) is not None:
                each.labels(campaign.name).set(reading)
    return generate_latest(registry).decode()


def _reading(campaign: CampaignSummary, path: str) -> float | None:
    value: Any = campaign
    for name in path.split("."):
        if (value := getattr(value, name)) is None:
            return None
    return value.timestamp() if isinstance(value, datetime) else float(value)
