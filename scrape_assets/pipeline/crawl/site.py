"""Fetches one site's pages during a visit, and records the outcome of each."""

import time
from dataclasses import dataclass, field, replace

from scrape_assets.core.status import SiteStatus
from scrape_assets.core.urls import is_social
from scrape_assets.net.browser import Renderer, SiteFiles
from scrape_assets.net.client import Client
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.exchange import ATTEMPTS
from scrape_assets.net.replies import FetchError
from scrape_assets.net.session import Fetched, HttpSession, Validators
from scrape_assets.pages import content
from scrape_assets.pipeline.crawl import places
from scrape_assets.pipeline.crawl.store import (
    HOME,
    PageCopy,
    PageOutcome,
    SiteRecord,
    SiteStore,
    pack,
)
from scrape_assets.pipeline.crawl.tasks import CrawlRules

NOT_ITS_OWN = (SiteStatus.PARKED, SiteStatus.SOCIAL)
_REFUSALS = frozenset({"challenge", "http_429", "retry_after"})


@dataclass(slots=True)
class Visited:
    """The result of a visit, for the crawl store."""

    record: SiteRecord
    failed_before: bool
    copies: dict[str, PageCopy | None] = field(default_factory=dict)
    error: FetchError | None = None
    """Why the home page was not read."""


@dataclass(slots=True)
class UrlVeto:
    """Returns the reason not to fetch a URL, or None if it may be fetched."""

    deadline: Deadline
    social_hosts: frozenset[str]
    closed_by: FetchError | None = None
    """The outcome that ended the visit, which the remaining pages share."""

    def __call__(self, url: str) -> FetchError | None:
        if self.closed_by:
            return self.closed_by
        if self.deadline.left <= 0:
            return self.deadline.error()
        if is_social(url, self.social_hosts):
            return FetchError(SiteStatus.SOCIAL, "social", "a social network or a directory")
        if content.is_domain_market(url):
            return FetchError(SiteStatus.PARKED, "parked", "the domain is for sale")
        return None


class SiteVisit:
    def __init__(
        self,
        key: str,
        rules: CrawlRules,
        client: Client,
        store: SiteStore,
        renderer: Renderer | None,
    ) -> None:
        self.rules = rules
        self.record = store.record(key)
        self.veto = UrlVeto(Deadline(client.config.site_deadline), rules.social_hosts)
        self.session = HttpSession(client, key, deadline=self.veto.deadline, veto=self.veto)
        home = self.record.pages.get(HOME)
        self.visited = Visited(self.record, failed_before=home is not None and not home.is_ok)
        self.shows_address = False
        self._store = store
        self._renderer = renderer
        self._files = SiteFiles(self.session)

    def copy(self, key: str) -> PageCopy | None:
        """The latest copy of a page, from this visit or an earlier one."""
        if key in self.visited.copies:
            return self.visited.copies[key]
        return self._store.copy(self.record.site, key) if key in self.record.pages else None

    async def read(self, key: str, url: str | None = None) -> None:
        """Fetch and keep a page, unless its stored outcome is still fresh."""
        if not self.rules.is_settled(key, self.record.pages.get(key)):
            await self.keep(key, await self.get(key, url or key))

    async def get(self, key: str, url: str, attempts: int = ATTEMPTS) -> Fetched:
        copy = self.copy(key)
        validators = Validators(copy.url, copy.etag, copy.last_modified) if copy else None
        fetched = await self.session.get(
            url, validators=validators, pages_only=True, attempts=attempts
        )
        if fetched.error and fetched.error.kind in _REFUSALS:
            self.veto.closed_by = fetched.error
        return fetched

    async def keep(self, key: str, fetched: Fetched) -> None:
        is_shell = content.is_empty_shell(fetched.body)
        if is_shell:
            fetched = await self._rendered(fetched)
            is_shell = content.is_empty_shell(fetched.body)
        if key == HOME and content.is_parked(fetched.body):
            parked = FetchError(SiteStatus.PARKED, "parked", "a parked domain's page")
            fetched, is_shell = replace(fetched, error=parked), False
        copies = self.visited.copies
        if fetched.error:
            was_taken_down = key != HOME and fetched.http_status in (404, 410)
            if was_taken_down or fetched.error.status in NOT_ITS_OWN:
                copies[key] = None
        elif fetched.is_unchanged and (copy := self.copy(key)):
            copies[key] = copy._replace(read_at=time.time())
            self.shows_address = self.shows_address or places.shows_address(copy.unpack())
        else:
            self.shows_address = self.shows_address or places.shows_address(fetched.body)
            copies[key] = PageCopy(
                url=fetched.url,
                read_at=time.time(),
                form="page",
                content_type=fetched.headers.get("content-type", ""),
                etag=fetched.headers.get("etag"),
                last_modified=fetched.headers.get("last-modified"),
                packed=pack(fetched.body),
            )
        self.note(key, fetched, needs_rendering=is_shell)

    def note(self, key: str, fetched: Fetched, *, needs_rendering: bool = False) -> None:
        error, earlier = fetched.error, self.record.pages.get(key)
        self.record.pages[key] = PageOutcome(
            status=error.status if error else SiteStatus.OK,
            fetched_at=time.time(),
            final_url=fetched.url,
            http_status=fetched.http_status,
            reason=error.reason if error else None,
            temporary=error is not None and (error.temporary or error is self.veto.closed_by),
            needs_rendering=needs_rendering,
            rank=earlier.rank if earlier else None,
        )
        if key == HOME:
            self.visited.error = error

    async def _rendered(self, shell: Fetched) -> Fetched:
        page = None
        if self._renderer and not content.is_parked(shell.body):
            page = await self._renderer.render(shell, self._files, self.veto.deadline)
        # An unchanged shell says nothing of its content, so it keeps no validators.
        return page or replace(
            shell, headers={"content-type": shell.headers.get("content-type", "")}
        )
