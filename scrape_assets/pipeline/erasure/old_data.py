"""Applies the retention periods to the whole data folder."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.settings import Settings
from scrape_assets.core.sqlite import dropping_damaged
from scrape_assets.pipeline.erasure.in_crawl_store import expire_pages
from scrape_assets.pipeline.erasure.retention import campaigns_due, expire
from scrape_assets.pipeline.listings.search_services import drop_expired_searches
from scrape_assets.pipeline.recipes.harvest_store import expire_harvests
from scrape_assets.warehouse.database import Warehouse


def remove_old_data(
    warehouse: Warehouse,
    settings: Settings,
    add_message: Callable[[str], None],
    own_campaign: str | None = None,
) -> None:
    """A running campaign's rows stay, unless it is the caller's own."""
    home, now = warehouse.home, datetime.now(UTC)
    drop_expired_searches(home)
    oldest_contact = now - timedelta(days=settings.keep_contacts_days)
    # A page that outlived its contacts would give them again.
    oldest_page = max(now - timedelta(days=settings.keep_pages_days), oldest_contact)
    if pages := dropping_damaged(lambda: expire_pages(home, oldest_page), add_message):
        add_message(f"Expired {pages:,} stored pages.")
    expire_harvests(home, oldest_page)
    for slug in campaigns_due(warehouse, oldest_contact):
        if slug == own_campaign or not Campaigns(home).is_running(slug):
            expired = expire(warehouse, slug, oldest_contact)
            # A run publishes as it ends.
            if own_campaign is None:
                warehouse.publish()
            add_message(
                f"Expired in {slug}: {expired.listings:,} listings and {expired.contacts:,}"
                " contacts, with the files of its last run."
            )
