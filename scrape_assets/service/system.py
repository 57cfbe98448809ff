"""The health of the machine and of Dagster, the settings, and the audit."""

import json
from datetime import datetime
from enum import StrEnum
from importlib.metadata import version

import psutil
from pydantic import JsonValue, SecretStr

from scrape_assets.core.models import Record
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.operations.export_jobs import ExportJobs
from scrape_assets.operations.logs import without_credentials
from scrape_assets.operations.store import Store
from scrape_assets.service.lead_records import Paging
from scrape_assets.service.status import CampaignStatus, progress

LOW_DISK_BYTES = 1_000_000_000
LOW_MEMORY_BYTES = 300_000_000


class DaemonState(StrEnum):
    STARTING = "starting"
    RUNNING = "running"
    UNHEALTHY = "unhealthy"
    STOPPED = "stopped"


class Dagster(Record):
    daemon: DaemonState
    """Schedules fire only while it is running."""
    url: str | None
    """Dagster's own UI, on the server's loopback. A run is at `/runs/RUN_ID`."""


class Capacity(Record):
    total_bytes: int
    free_bytes: int
    is_low: bool


class Queue(Record):
    running: int
    waiting: int
    max_runs: int
    """How many runs may go at once."""
    exports_waiting: int


class System(Record):
    version: str
    dagster: Dagster
    disk: Capacity
    """Of the data folder."""
    memory: Capacity
    queue: Queue


class Setting(Record):
    name: str
    value: str | None
    """Null if it is a secret or is not set."""
    is_secret: bool
    is_set: bool
    """False if it has its default."""


class AuditEntry(Record):
    happened_at: datetime
    campaign: str | None
    action: str
    details: dict[str, JsonValue]


class AuditPage(Record):
    items: list[AuditEntry]
    total: int


NO_DAGSTER = Dagster(daemon=DaemonState.STOPPED, url=None)


def system_health(store: Store, dagster: Dagster) -> System:
    disk, memory = psutil.disk_usage(str(store.home.folder())), psutil.virtual_memory()
    statuses = [campaign.status for campaign in progress(store).campaigns]
    going = (CampaignStatus.STARTING, CampaignStatus.RUNNING, CampaignStatus.STOPPING)
    return System(
        version=version("scrape-assets"),
        dagster=dagster,
        disk=_capacity(disk.total, disk.free, LOW_DISK_BYTES),
        memory=_capacity(memory.total, memory.available, LOW_MEMORY_BYTES),
        queue=Queue(
            running=sum(status in going for status in statuses),
            waiting=statuses.count(CampaignStatus.QUEUED),
            max_runs=store.settings.max_runs,
            exports_waiting=len(ExportJobs(store.home).unfinished()),
        ),
    )


def list_settings(store: Store) -> list[Setting]:
    shown = []
    for name, field in type(store.settings).model_fields.items():
        value = getattr(store.settings, name)
        is_secret = SecretStr.__name__ in str(field.annotation)
        shown.append(
            Setting(
                name=f"{ENV_PREFIX}{name.upper()}",
                value=None if is_secret else without_credentials(_text(value)) or None,
                is_secret=is_secret,
                is_set=name in store.settings.model_fields_set,
            )
        )
    return shown


def read_audit(store: Store, campaign: str | None, paging: Paging) -> AuditPage:
    """Newest first. From the warehouse, since a change to a campaign publishes nothing."""
    rows = "FROM audit_log WHERE $1::VARCHAR IS NULL OR campaign = $1"
    with store.warehouse.transaction() as session:
        total = session.query(f"SELECT count(*) {rows}", [campaign]).item()
        page = session.query(
            f"{rows} ORDER BY happened_at DESC LIMIT $2 OFFSET $3",
            [campaign, paging.limit, paging.offset],
        )
    entries = ({**row, "details": json.loads(row["details"] or "{}")} for row in page.to_dicts())
    return AuditPage(items=[AuditEntry(**entry) for entry in entries], total=total)


def _capacity(total: int, free: int, low: int) -> Capacity:
    return Capacity(total_bytes=total, free_bytes=free, is_low=free < low)


def _text(value: object, separator: str = ",") -> str:
    if isinstance(value, tuple):
        return separator.join(_text(item, ":") for item in value)
    return "" if value is None else str(value)
