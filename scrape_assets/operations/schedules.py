"""The campaigns that have a schedule: which are switched off, and which cannot be read."""

import re
from contextlib import suppress

from scrape_assets.core.campaign.options import AlertKind, Schedule
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.core.state import StateStore
from scrape_assets.operations.alerts.rules import AlertFinding
from scrape_assets.operations.alerts.store import AlertStore
from scrape_assets.operations.logs import Log
from scrape_assets.pipeline.recipes.files import CampaignKind, kind_of

_SCHEDULE_KEY = re.compile(rb"^[^#\n]*\b(?:schedule|cron)\W?\s*:", re.MULTILINE)


class StoppedSchedules(StateStore):
    """Unlike a pause, a stop lasts through runs that are started by hand."""

    def add(self, campaign: str) -> None:
        self._execute("INSERT OR IGNORE INTO stopped_schedules VALUES (?)", campaign)

    def remove(self, campaign: str) -> None:
        self._execute("DELETE FROM stopped_schedules WHERE campaign = ?", campaign)

    def all(self) -> set[str]:
        return {row["campaign"] for row in self._execute("SELECT * FROM stopped_schedules")}


def scheduled_campaigns(campaigns: Campaigns) -> dict[str, tuple[Schedule, CampaignKind]]:
    """Those whose files can be read."""
    scheduled = {}
    for slug in campaigns.names():
        with suppress(InputError):
            if (campaign := campaigns.load(slug)).schedule:
                scheduled[slug] = campaign.schedule, kind_of(campaign)
    return scheduled


def note_broken_schedules(settings: Settings) -> bool:
    """Raise or resolve the alert of each scheduled campaign's file. True if one is new."""
    home, log = Home(settings.home), Log(settings)
    campaigns, alerts, is_new = Campaigns(home), AlertStore(home), False
    raised = alerts.broken_schedules()
    for slug in campaigns.names():
        message = None
        try:
            kind_of(campaigns.load(slug))
        except InputError as error:
            if _SCHEDULE_KEY.search(_content(campaigns, slug)):
                message = log.masked(f"The schedule cannot fire until its file is mended: {error}")
        if message != raised.get(slug):
            finding = AlertFinding(AlertKind.BROKEN_SCHEDULE, "", message)
            is_new |= alerts.note(slug, "", finding) is not None
    return is_new


def _content(campaigns: Campaigns, slug: str) -> bytes:
    try:
        return campaigns.path(slug).read_bytes()
    except OSError:
        return b""
