"""Health, alerts, settings, the audit, the log and metrics."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from fastapi.responses import PlainTextResponse

from scrape_assets.api.context import TheContext, TheStore
from scrape_assets.api.metrics import metrics_text
from scrape_assets.core.choices import MAX_ALERT_ID
from scrape_assets.core.models import Record
from scrape_assets.operations.alerts.rules import Alert
from scrape_assets.operations.logs import LogLine, LogSearch
from scrape_assets.service import maintenance, system
from scrape_assets.service.lead_records import Paging
from scrape_assets.service.system import AuditPage, Setting, System

router = APIRouter(tags=["system"])


class Health(Record):
    status: Literal["ok"]


class AuditQuery(Paging):
    campaign: str | None = None


@router.get("/health", openapi_extra={"security": []})
async def get_health() -> Health:
    """Whether the API answers. It needs no token, and so tells nothing more."""
    return Health(status="ok")


@router.get("/system")
def get_system(context: TheContext) -> System:
    """The health of the daemon, the disk, the memory and the queue."""
    return system.system_health(context.store, context.dagster)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(context: TheContext) -> str:
    """For Prometheus."""
    return metrics_text(context)


@router.get("/alerts")
def list_alerts(
    store: TheStore,
    campaign: str | None = None,
    only_open: Annotated[bool, Query(description="Neither resolved nor dismissed.")] = False,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> list[Alert]:
    """Newest first."""
    return store.alerts.latest(campaign=campaign, only_open=only_open, limit=limit)


@router.post("/alerts/{alert_id}/dismiss")
def dismiss_alert(store: TheStore, alert_id: Annotated[int, Path(ge=1, le=MAX_ALERT_ID)]) -> Alert:
    """Close an alert. Its cause raises no other until a run has been free of it."""
    return maintenance.dismiss_alert(store, alert_id)


@router.get("/settings")
def list_settings(store: TheStore) -> list[Setting]:
    """The machine-wide settings, without the secrets' values."""
    return system.list_settings(store)


@router.get("/audit")
def list_audit(store: TheStore, query: Annotated[AuditQuery, Query()]) -> AuditPage:
    """Exports, erasures and campaign changes, newest first."""
    return system.read_audit(store, query.campaign, query)


@router.get("/logs")
def search_logs(store: TheStore, search: Annotated[LogSearch, Query()]) -> list[LogLine]:
    """The latest lines that match, newest first."""
    return store.log.search(search)
