"""The status of each campaign and run."""

from datetime import UTC, datetime
from enum import StrEnum

from scrape_assets.core.campaign.model import Campaign, RunOptions
from scrape_assets.core.campaign.options import Schedule
from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.core.models import Record
from scrape_assets.core.wording import Message
from scrape_assets.operations.run_queue import QueuedRun, QueueState
from scrape_assets.operations.runs import RunRecord, RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.recipes.files import CampaignKind
from scrape_assets.service.catalogues import campaign_kind
from scrape_assets.service.lead_counts import Totals, totals
from scrape_assets.service.outdated import Outdated, outdated_leads
from scrape_assets.service.quality import RunQuality, latest_quality
from scrape_assets.warehouse.published import browse_published


class CampaignStatus(StrEnum):
    NEW = "new"
    QUEUED = "queued"
    STARTING = "starting"
    RUNNING = "running"
    STOPPING = "stopping"
    PAUSED = "paused"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"


class Run(Record):
    run_id: str
    """Also Dagster's, unless `stage` is null."""
    campaign: str
    status: RunStatus
    options: RunOptions
    started_at: datetime
    ended_at: datetime | None
    stage: str | None
    """The asset that it is building, or last built."""
    done: int
    total: int | None
    rate: float | None
    """Units of the stage done a second, lately."""
    seconds_left: float | None
    """For this stage."""
    error: Message | None


class RunDetail(Run):
    messages: list[Message]
    """What the run told its user."""


class CampaignState(Record):
    name: str
    status: CampaignStatus
    run: Run | None
    """The latest."""
    open_alerts: int
    schedule_stopped: bool
    """Whether its schedule was switched off in Dagster. Setting the schedule switches it on."""


class CampaignSummary(CampaignState):
    kind: CampaignKind
    """Whether it builds leads, or harvests a catalogue's items."""
    sources: list[str]
    """A few words on each."""
    schedule: Schedule | None
    next_run_at: datetime | None
    """Null without a schedule, and while that is paused or stopped."""
    quality: RunQuality | None
    """Of the latest run that built its result."""
    totals: Totals | None
    """What it holds now. Null if nothing."""
    outdated: Outdated | None
    """Null unless its leads are older than their inputs."""
    problem: Message | None
    """Why its file cannot be read."""


class CampaignDetail(CampaignSummary):
    config: Campaign | None
    """Null if there is a `problem`."""


class Progress(Record):
    """What the WebSocket sends: at once, and then whenever any of it changes."""

    campaigns: list[CampaignState]
    published_at: datetime | None
    """When leads.duckdb last changed, and with it the leads and their quality."""


def progress(store: Store) -> Progress:
    try:
        published_at = datetime.fromtimestamp(store.home.published.stat().st_mtime, UTC)
    except FileNotFoundError:
        published_at = None
    return Progress(campaigns=_states(store, store.campaigns.names()), published_at=published_at)


def campaign_state(store: Store, slug: str) -> CampaignState:
    store.campaigns.require(slug)
    return _states(store, [slug])[0]


def list_campaigns(store: Store) -> list[CampaignDetail]:
    states = _states(store, store.campaigns.names())
    return _details(store, states) if states else []


def campaign_detail(store: Store, slug: str) -> CampaignDetail:
    return _details(store, [campaign_state(store, slug)], slug)[0]


def list_runs(store: Store, slug: str, limit: int) -> list[Run]:
    store.campaigns.require(slug)
    store.runs.mark_dead_runs()
    return [_run(record) for record in store.runs.history(slug, limit)]


def run_detail(store: Store, run_id: str) -> RunDetail:
    store.runs.mark_dead_runs()
    if (record := store.runs.get(run_id)) is None:
        raise NotFoundError(f"there is no run {run_id!r}")
    return RunDetail(**dict(_run(record)), messages=store.runs.messages(run_id))


def _states(store: Store, names: list[str]) -> list[CampaignState]:
    store.activity.refresh()
    # The queue first: a run that leaves it between the two readings is then in the second.
    queue = {entry.campaign: entry for entry in reversed(store.queue.wanted())}
    latest = store.runs.latest_of_all() | {each.campaign: each for each in store.runs.all_going()}
    stopped = store.stopped_schedules.all()
    held, alerts = store.runs.held(), store.alerts.open_counts()
    return [
        CampaignState(
            name=name,
            status=_status(latest.get(name), queue.get(name), is_held=name in held),
            run=_run(latest[name]) if name in latest else None,
            open_alerts=alerts.get(name, 0),
            schedule_stopped=name in stopped,
        )
        for name in names
    ]


def _status(last: RunRecord | None, entry: QueuedRun | None, *, is_held: bool) -> CampaignStatus:
    if last and last.status == RunStatus.RUNNING and not (last.stop_as and entry):
        return CampaignStatus.STOPPING if last.stop_as else CampaignStatus.RUNNING
    if entry:
        is_waiting = entry.state == QueueState.WAITING
        return CampaignStatus.QUEUED if is_waiting else CampaignStatus.STARTING
    if is_held:
        return CampaignStatus.PAUSED
    return CampaignStatus(last.status) if last else CampaignStatus.NEW


def _run(record: RunRecord) -> Run:
    return Run.model_validate(record, from_attributes=True)


def _details(
    store: Store, states: list[CampaignState], only: str | None = None
) -> list[CampaignDetail]:
    with browse_published(store.home) as session:
        quality, held = latest_quality(session, only), totals(session, only)
        outdated = outdated_leads(session, only)
    return [
        _detail(store, each, quality.get(each.name), held.get(each.name), outdated.get(each.name))
        for each in states
    ]


def _detail(
    store: Store,
    state: CampaignState,
    quality: RunQuality | None,
    held: Totals | None,
    outdated: Outdated | None,
) -> CampaignDetail:
    try:
        campaign, problem = store.campaigns.load(state.name), None
    except InputError as error:
        campaign, problem = None, str(error)
    schedule = campaign.schedule if campaign else None
    is_due = state.status != CampaignStatus.PAUSED and not state.schedule_stopped
    return CampaignDetail(
        **dict(state),
        kind=campaign_kind(store, state.name, campaign),
        sources=[source.description for source in (campaign.sources if campaign else ())],
        schedule=schedule,
        next_run_at=schedule.next_after(datetime.now(UTC)) if schedule and is_due else None,
        quality=quality,
        totals=held,
        outdated=outdated,
        problem=problem,
        config=campaign,
    )
