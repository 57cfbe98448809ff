"""A crawl shard's input, and the rules for when a stored page is fresh enough to reuse."""

from dataclasses import dataclass
from pathlib import Path

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.crawl.store import HOME, PAGE_ROLES, PageOutcome, Role, SiteRecord
from scrape_assets.suppression.blocklist import Blocklist

WORKING_URLS = 3


@dataclass(frozen=True, slots=True)
class SiteTask:
    site: str
    home: str
    listed: tuple[str, ...] = ()
    """The deep links of its listings."""
    region: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlRules:
    max_pages: int
    max_listed_pages: int
    started_at: float
    fresh_since: float
    renders: bool
    decodes: bool
    seeks_people: bool
    social_hosts: frozenset[str]
    forgotten: Blocklist

    def is_settled(self, key: str, page: PageOutcome | None) -> bool:
        """Whether the stored outcome is reused, so that the page is not fetched."""
        if page is None or page.status == SiteStatus.NOT_CRAWLED:
            return False
        if page.fetched_at >= self.started_at:
            return True
        if page.fetched_at < self.fresh_since or (page.needs_rendering and self.renders):
            return False
        return not page.temporary and (page.is_ok or key != HOME)

    @property
    def is_refresh(self) -> bool:
        return self.fresh_since >= self.started_at

    def needs_home(self, record: SiteRecord) -> bool:
        """Whether the home page is to be read, and the site searched anew."""
        home = record.pages.get(HOME)
        if home is None or not self.is_settled(HOME, home):
            return True
        return home.is_ok and record.page_limit < self.max_pages

    def needs_search(self, record: SiteRecord) -> bool:
        """Whether a page that the last search chose is to be asked for again."""
        keys = tuple(key for key, role in self.chosen(record).items() if role != "unread")
        return record.pages[HOME].is_ok and not self._are_settled(keys, record)

    def chosen(self, record: SiteRecord) -> dict[str, Role]:
        """The URLs of the last search, best first, with no more pages than these rules allow."""
        ranked = sorted((p.rank, key, p.role) for key, p in record.pages.items() if p.rank)
        excess = [key for _, key, role in ranked if role in PAGE_ROLES][self.max_pages - 1 :]
        return {key: role for _, key, role in ranked if key not in excess}

    def listed_pages(self, task: SiteTask) -> tuple[str, ...]:
        return task.listed[: self.max_listed_pages]

    def is_due(self, task: SiteTask, record: SiteRecord) -> bool:
        if self.needs_home(record) or self.needs_search(record):
            return True
        return not self._are_settled(self.listed_pages(task), record)

    def _are_settled(self, keys: tuple[str, ...], record: SiteRecord) -> bool:
        return all(self.is_settled(key, record.pages.get(key)) for key in keys)


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlShard:
    """The sites of some buckets that are due. The limits are this shard's share of the run's."""

    tasks: tuple[SiteTask, ...]
    rules: CrawlRules
    http: HttpClients
    sites_at_once: int
    requests_per_address: int
    working_urls: tuple[str, ...]
    """Some sites that answered before, by which to tell dead sites from a bad day of ours."""
    pages_folder: Path
