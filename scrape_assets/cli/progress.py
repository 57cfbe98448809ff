"""Shows a run as it goes, from the same store that the dashboard reads."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from scrape_assets.cli.output import messages, warn
from scrape_assets.core.errors import StoreError
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.operations.runs import RunRecord
from scrape_assets.operations.store import Store

_POLL_SECONDS = 0.25
# Without a terminal there is no line to redraw, so a log gets one this often.
_LOG_SECONDS = 5
_DOING = {
    "raw_listings": "Reading listings",
    "contact_pages": "Crawling sites",
    "extracted_emails": "Extracting contacts",
    "validated_leads": "Validating emails",
    "deduplicated_leads": "Merging duplicates",
    "lead_exports": "Writing exports",
    "catalog_items": "Harvesting items",
    "quality_marts": "Building quality marts",
}


def describe(record: RunRecord) -> str:
    """Such as `Crawling sites: 120 of 500, 8.0 a second, 0:00:48 left`."""
    parts = []
    if record.done or record.total:
        parts.append(f"{record.done:,}" + (f" of {record.total:,}" if record.total else ""))
    if record.rate:
        parts.append(f"{record.rate:,.1f} a second")
    if record.seconds_left:
        parts.append(f"{timedelta(seconds=round(record.seconds_left))} left")
    doing = _DOING.get(record.stage or "", "Starting")
    return f"{doing}: {', '.join(parts)}" if parts else doing


class _Display:
    def __init__(self, store: Store, slug: str) -> None:
        self._store, self._slug, self._since = store, slug, datetime.now(UTC)
        self.spinner = Spinner("dots", "Starting")
        self._told = 0
        self._logged_stage: str | None = None
        self._logged_state = ""
        self._logged_at = 0.0

    def refresh(self) -> None:
        record = self._store.runs.latest(self._slug)
        if record is None or record.started_at < self._since:
            return
        state, now = describe(record), time.monotonic()
        self.spinner.update(text=Text(state))
        for line in self._store.runs.messages(record.run_id)[self._told :]:
            warn(line)
            self._told += 1
        due = record.stage != self._logged_stage or now > self._logged_at + _LOG_SECONDS
        if due and state != self._logged_state and not messages.is_terminal:
            warn(state)
            self._logged_stage, self._logged_state, self._logged_at = record.stage, state, now


@contextmanager
def live_progress(store: Store, slug: str) -> Iterator[None]:
    display = _Display(store, slug)
    with Live(display.spinner, console=messages, transient=True, redirect_stdout=False):
        try:
            with Heartbeat(display.refresh, _POLL_SECONDS, StoreError):
                yield
        finally:
            with suppress(StoreError):
                display.refresh()
