"""Erases forgotten contacts from the whole data folder."""

from dataclasses import dataclass, field
from pathlib import Path

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import CopyHeldError, StoreError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.core.sqlite import dropping_damaged
from scrape_assets.pipeline.erasure.in_crawl_store import erase_pages
from scrape_assets.pipeline.erasure.in_folders import FilesErased, erase_files
from scrape_assets.pipeline.erasure.in_warehouse import compact, erase_rows
from scrape_assets.pipeline.exports.files import exports_lock
from scrape_assets.pipeline.exports.ledger import exports_holding
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.warehouse.database import Warehouse


@dataclass(frozen=True)
class Erasure:
    tables: list[str] = field(default_factory=list)
    pages: int = 0
    files: FilesErased = field(default_factory=FilesErased)
    running: list[str] = field(default_factory=list)
    """Campaigns whose runs may still hold the contacts, and will erase again as they end."""


def erase_forgotten(
    warehouse: Warehouse, settings: Settings, own_campaign: str | None = None
) -> Erasure:
    """Carry out each erasure that is not yet complete. It needs only the markers.

    Every step can be repeated, and the erasure counts as complete only after the last one.
    """
    if not suppressions.awaiting_erasure(warehouse):
        return Erasure()
    with exports_lock(warehouse.home):
        contacts = suppressions.awaiting_erasure(warehouse)
        campaigns = Campaigns(warehouse.home)
        running = [
            slug
            for slug in campaigns.names()
            if slug != own_campaign and campaigns.is_running(slug)
        ]
        try:
            erasure = _erase(warehouse, contacts, running)
        except CopyHeldError as error:
            raise StoreError(f"{error}. The next run or `forget` finishes the erasure") from error
        except OSError as error:
            raise StoreError(
                f"cannot erase from {error.filename or warehouse.home.root}: {error.strerror}."
                " The next run or `forget` tries again"
            ) from error
        clear_handover(warehouse.home, settings, own_campaign)
        with warehouse.transaction() as session:
            if not running:
                suppressions.mark_erased(session)
            counts = {"pages": erasure.pages, "files": len(erasure.files.changed)}
            session.audit(None, "erase", tables=erasure.tables, complete=not running, **counts)
    warehouse.publish()
    return erasure


def clear_handover(home: Home, settings: Settings, own_campaign: str | None) -> None:
    """Delete the pages and rows that killed runs left in a cluster's bucket."""
    if settings.cluster:
        from scrape_assets.pipeline.cluster.bucket import clear_leftovers

        is_running = Campaigns(home).is_running
        clear_leftovers(home, settings, lambda slug: slug != own_campaign and is_running(slug))


def is_in_data_folder(warehouse: Warehouse, export: str) -> bool:
    return Path(export).is_relative_to(warehouse.home.root.resolve())


def _erase(warehouse: Warehouse, contacts: Blocklist, running: list[str]) -> Erasure:
    exports = exports_holding(warehouse, contacts)["path"]
    ours = [Path(path) for path in exports if is_in_data_folder(warehouse, path)]
    tables = erase_rows(warehouse, contacts)
    compact(warehouse)
    warehouse.publish()
    pages = dropping_damaged(lambda: erase_pages(warehouse.home, contacts))
    return Erasure(tables, pages, erase_files(warehouse.home, contacts, ours, running), running)
