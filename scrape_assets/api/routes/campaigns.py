"""Campaigns, and what they can be made from."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.core import taxonomy
from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.options import Schedule
from scrape_assets.core.campaign.templates import TEMPLATES, Template
from scrape_assets.core.models import Record, Section
from scrape_assets.service import deletion, editing, places, quality, status, timetable
from scrape_assets.service.places import PlacesRequest, UnderstoodPlace
from scrape_assets.service.quality import Quality
from scrape_assets.service.status import CampaignDetail, CampaignSummary
from scrape_assets.service.uploads import check_paths

router = APIRouter(tags=["campaigns"])


class Trade(Record):
    key: str
    label: str
    synonyms: list[str]


class FromTemplate(Section):
    places: Annotated[list[str], Field(alias="in", min_length=1)]
    name: str | None = None
    region: str | None = None
    schedule: Schedule | None = None


@router.get("/campaigns", response_model=list[CampaignSummary])
def list_campaigns(store: TheStore) -> list[CampaignDetail]:
    """Every campaign, by name."""
    return status.list_campaigns(store)


@router.post("/campaigns", status_code=201)
def create_campaign(store: TheStore, campaign: Campaign) -> CampaignDetail:
    """Save a campaign without running it. The body has a campaign file's keys.

    A key that names a file must hold the `file` of an upload.
    """
    check_paths(store, campaign, None)
    editing.create_campaign(store, campaign)
    return status.campaign_detail(store, campaign.name)


@router.get("/campaigns/{name}")
def get_campaign(store: TheStore, name: Slug) -> CampaignDetail:
    """A campaign with all of its settings."""
    return status.campaign_detail(store, name)


@router.put("/campaigns/{name}")
def replace_campaign(store: TheStore, name: Slug, campaign: Campaign) -> CampaignDetail:
    """Replace its settings, from the next run on. A path must be an upload or stay as it is."""
    check_paths(store, campaign, editing.loadable(store, name))
    editing.replace_campaign(store, name, campaign)
    return status.campaign_detail(store, name)


@router.delete("/campaigns/{name}", status_code=204)
def delete_campaign(store: TheStore, name: Slug) -> None:
    """Cancel its run and remove its leads, exports, uploads and history.

    Its deliveries, its opt-outs and the audit stay.
    """
    deletion.delete_campaign(store, name)


@router.put("/campaigns/{name}/schedule")
def set_schedule(store: TheStore, name: Slug, schedule: Schedule) -> CampaignDetail:
    """Have it run by itself."""
    editing.schedule_campaign(store, name, schedule)
    return status.campaign_detail(store, name)


@router.delete("/campaigns/{name}/schedule")
def clear_schedule(store: TheStore, name: Slug) -> CampaignDetail:
    """Have it run only when it is started."""
    editing.schedule_campaign(store, name, None)
    return status.campaign_detail(store, name)


@router.post("/schedules/preview")
def preview_schedule(schedule: Schedule) -> list[datetime]:
    """The next three times at which it would fire."""
    return timetable.next_runs(schedule)


@router.get("/time-zones")
def list_time_zones() -> list[str]:
    """The usual names for a schedule's `timezone`."""
    return list(timetable.time_zones())


@router.get("/names/suggestion")
def suggest_name(store: TheStore, words: Annotated[str, Query(max_length=1000)] = "") -> str:
    """A name that no campaign has, made of words in any script."""
    return editing.suggest_name(store, words)


@router.get("/campaigns/{name}/quality")
def get_quality(store: TheStore, name: Slug) -> Quality:
    """Its funnel, blanks, errors and checks, and its score and yield over runs."""
    return quality.campaign_quality(store, name)


@router.get("/trades")
def list_trades() -> list[Trade]:
    """The trades that mean the same in every source. A search can `find` other words too."""
    return [Trade.model_validate(trade, from_attributes=True) for trade in taxonomy.trades()]


@router.post("/places/preview")
def preview_places(given: PlacesRequest) -> list[UnderstoodPlace]:
    """How the gazetteer understands each place of a search. Nothing is fetched."""
    return places.preview_places(given)


@router.get("/templates")
def list_templates() -> list[Template]:
    """Ready-made campaigns that need only a place."""
    return list(TEMPLATES)


@router.post("/templates/{key}/campaigns", status_code=201)
def create_from_template(store: TheStore, key: str, given: FromTemplate) -> CampaignDetail:
    """Save a template's campaign for some places, without running it."""
    campaign = editing.from_template(key, places=given.places, name=given.name, region=given.region)
    return create_campaign(store, campaign.model_copy(update={"schedule": given.schedule}))
