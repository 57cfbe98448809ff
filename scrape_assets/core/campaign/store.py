"""Campaign files under the data folder, and the lock that says a campaign is running."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

import yaml

from scrape_assets.core.campaign.model import SLUG, Campaign, checked_slug, parse_campaign
from scrape_assets.core.campaign.yaml_file import read_campaign_fields
from scrape_assets.core.errors import InputError, NotFoundError, StoreError, os_errors
from scrape_assets.core.files import DEVICE_NAME, replacing
from scrape_assets.core.home import Home


class Campaigns:
    def __init__(self, home: Home) -> None:
        self._home = home

    def path(self, slug: str) -> Path:
        if sys.platform == "win32" and DEVICE_NAME.fullmatch(slug):
            raise InputError(f"Windows keeps the name {slug!r} for a device: choose another")
        return self._home.root / "campaigns" / f"{checked_slug(slug)}.yaml"

    def names(self) -> list[str]:
        files = (self._home.root / "campaigns").glob("*.yaml")
        return sorted(path.stem for path in files if SLUG.fullmatch(path.stem))

    def exists(self, slug: str) -> bool:
        return self.path(slug).is_file()

    def require(self, slug: str) -> None:
        if not self.exists(slug):
            raise NotFoundError(f"there is no campaign named {slug!r}")

    def load(self, slug: str) -> Campaign:
        self.require(slug)
        path = self.path(slug)
        campaign = parse_campaign({"name": slug, **read_campaign_fields(path)}, origin=str(path))
        if campaign.name != slug:
            raise InputError(f"{path}: name: must be {slug!r}, like the file, or be left out")
        return campaign

    def readable(self, slug: str) -> Campaign | None:
        """The campaign, or None if its file is missing or broken."""
        try:
            return self.load(slug)
        except InputError:
            return None

    def save(self, campaign: Campaign) -> None:
        fields = campaign.model_dump(mode="json", exclude_defaults=True)
        text = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True)
        self._home.folder("campaigns")
        with (
            os_errors(StoreError, f"cannot save campaign {campaign.name}"),
            replacing(self.path(campaign.name), concurrent=True) as draft,
        ):
            draft.write_text(text, "utf-8")

    def running(self, slug: str) -> AbstractContextManager[None]:
        """Hold the campaign, or raise BusyError."""
        return self._home.exclusive_lock(_lock_name(slug), f"campaign {slug} is already running")

    def is_running(self, slug: str) -> bool:
        return self._home.is_locked(_lock_name(slug))


def _lock_name(slug: str) -> str:
    return f"campaign.{checked_slug(slug)}"
