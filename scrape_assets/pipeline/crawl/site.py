"""Fetches one site's pages during a visit, and records the outcome of each."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scrape_assets.core.status import SiteStatus
from scrape_assets.core.urls import is_social, site_of
from scrape_assets.net.browser import Renderer, SiteFiles
from scrape_assets.net.client import Client
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.exchange import ATTEMPTS
from scrape_assets.net.replies import FetchError
from scrape_assets.net.session import Fetched, HttpSession, Validators
from scrape_assets.pages import content
from scrape_assets.pages.bundles import page_of_script
from scrape_assets.pages.document import Document
from scrape_assets.pages.loaded_files import files_of_script
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.records import Email
from scrape_assets.pipeline.crawl.findings import document_of, findings_of, shows_address
from scrape_assets.pipeline.crawl.readings import ReadingOptions, read_page, with_reading
from scrape_assets.pipeline.crawl.stand_ins import MAINTENANCE, is_stand_in
from scrape_assets.pipeline.crawl.store import (
    HOME,
    PageCopy,
    PageOutcome,
    Role,
    SiteRecord,
    StoredSites,
    pack,
)
from scrape_assets.pipeline.crawl.tasks import CrawlRules, SiteTask

NOT_ITS_OWN = (SiteStatus.PARKED, SiteStatus.SOCIAL)
GONE = 410
_HTML = {"content-type": "text/html; charset=utf-8"}
_REFUSALS = frozenset({"challenge", "http_429", "retry_after"})


@dataclass(slots=True)
class Visited:
    """The result of a visit, for the crawl store."""

    record: SiteRecord
    failed_before: bool
    was_read_at: str | None
    """Where the home page was found by the last visit, if that read it."""
    copies: dict[str, PageCopy | None] = field(default_factory=dict)
    error: FetchError | None = None
    """Why the home page was not read."""
    is_unchanged: bool = False
    """Whether the home page is just as it was stored."""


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
        task: SiteTask,
        rules: CrawlRules,
        client: Client,
        store: StoredSites,
        renderer: Renderer | None,
    ) -> None:
        self.rules = rules
        self.record = store.record(task.site)
        self.veto = UrlVeto(Deadline(client.config.site_deadline), rules.social_hosts)
        self.session = HttpSession(client, task.site, deadline=self.veto.deadline, veto=self.veto)
        home = self.record.pages.get(HOME)
        self.visited = Visited(
            self.record,
            failed_before=home is not None and not home.is_ok,
            was_read_at=home.final_url if home and home.is_ok else None,
        )
        self._task = task
        self._store = store
        self._emails: dict[str, list[Email]] = {}
        self._latest: tuple[PageCopy, Document] | None = None
        self._renderer = renderer
        self._files = SiteFiles(self.session)
        self._app: Fetched | None = None

    @property
    def is_rendered(self) -> bool:
        """Whether the home page is an application that the browser ran in this visit."""
        return self._app is not None

    def copy(self, key: str) -> PageCopy | None:
        """The latest copy of a page, from this visit or an earlier one."""
        if key in self.visited.copies:
            return self.visited.copies[key]
        return self._store.copy(self.record.site, key) if key in self.record.pages else None

    def document(self, copy: PageCopy) -> Document:
        if self._latest and self._latest[0] is copy:
            return self._latest[1]
        return document_of(copy, copy.unpack())

    def shows_address(self, key: str, copy: PageCopy, role: Role) -> bool:
        if key not in self._emails:
            self._emails[key] = findings_of(copy, self._reading_options(key))[0].emails
        return shows_address(self._emails[key], copy.url, role)

    def _reading_options(self, key: str) -> ReadingOptions:
        is_listed = key == HOME or key in self._task.listed
        return ReadingOptions(
            self._task.region, self.rules.decodes, is_listed, self.rules.seeks_people
        )

    async def read(self, key: str, url: str | None = None, *, may_be_route: bool = False) -> None:
        """Fetch and keep a page, unless its stored outcome is still fresh."""
        if self.rules.is_settled(key, self.record.pages.get(key)):
            return
        # An application's route may be unknown to its server, or never be sent to it.
        route = await self._route(key) if may_be_route and "#" in key else None
        fetched = route or await self.get(key, url or key)
        if may_be_route and fetched.http_status == 404:
            fetched = await self._route(key) or fetched
        await self.keep(key, fetched)

    async def read_file(self, url: str, page: str) -> None:
        """As `read`, for what `page` loads. Of a script, only what it would show is kept."""
        if self.rules.is_settled(url, self.record.pages.get(url)):
            return
        fetched = self._files.kept(url) or await self.get(url, url, attempts=1, pages_only=False)
        text = decode_page(fetched.body, fetched.headers.get("content-type"))
        if not fetched.error and not text.lstrip().startswith("<"):
            loads = (link.url for link in files_of_script(text, fetched.url, page))
            body = page_of_script(text, page, loads).encode(errors="replace")
            fetched = replace(fetched, headers={**fetched.headers, **_HTML}, body=body)
        self._store_copy(url, fetched)
        self.note(url, fetched)

    async def get(
        self, key: str, url: str, attempts: int = ATTEMPTS, *, pages_only: bool = True
    ) -> Fetched:
        """Fetch a page. One that is unchanged comes with the stored body."""
        # Hundreds of visits wait at once, and must not each hold a parsed page.
        self._latest = None
        copy = self.copy(key)
        validators = Validators(copy.url, copy.etag, copy.last_modified) if copy else None
        fetched = await self.session.get(
            url, validators=validators, pages_only=pages_only, attempts=attempts
        )
        if fetched.error and fetched.error.kind in _REFUSALS:
            self.veto.closed_by = fetched.error
        if not (copy and fetched.is_unchanged):
            return fetched
        stored = {
            "content-type": copy.content_type,
            "etag": copy.etag,
            "last-modified": copy.last_modified,
        }
        headers = {name: value for name, value in stored.items() if value}
        return replace(fetched, headers=headers, body=copy.unpack())

    async def keep(self, key: str, fetched: Fetched) -> None:
        if content.is_empty_shell(fetched.body):
            fetched = await self._rendered(key, fetched)
        if not fetched.error:
            fetched = self._unless_stand_in(key, fetched)
        self._store_copy(key, fetched)
        is_shell = not fetched.error and content.is_empty_shell(fetched.body)
        self.note(key, fetched, needs_rendering=is_shell)

    def _unless_stand_in(self, key: str, fetched: Fetched) -> Fetched:
        """Make a failure of a page that stands in for the site."""
        if key == HOME and (reason := content.why_parked(fetched.body)):
            return replace(fetched, error=FetchError(SiteStatus.PARKED, "parked", reason))
        if content.is_thin(fetched.body) and is_stand_in(fetched.body, self.copy(key)):
            return replace(fetched, error=MAINTENANCE)
        if (
            key == HOME
            and content.is_dead_end(fetched.body)
            and content.is_maintenance(fetched.body)
        ):
            # Nothing better is stored, and it may give a phone.
            self._store_copy(key, fetched)
            return replace(fetched, error=MAINTENANCE)
        return fetched

    def _store_copy(self, key: str, fetched: Fetched) -> None:
        if not fetched.error:
            copy = PageCopy(
                url=fetched.url,
                read_at=time.time(),
                form="page",
                content_type=fetched.headers.get("content-type", ""),
                etag=fetched.headers.get("etag"),
                last_modified=fetched.headers.get("last-modified"),
                packed=pack(fetched.body),
            )
            if key == HOME and (earlier := self.copy(HOME)):
                self.visited.is_unchanged = earlier.packed == copy.packed
            self.visited.copies[key] = self._with_reading(key, copy, fetched.body)
        # A home page that is missing is more often a fault of the server than the site's end.
        elif fetched.error.status in NOT_ITS_OWN or fetched.http_status in (
            (GONE,) if key == HOME else (404, GONE)
        ):
            self.visited.copies[key] = None

    def _with_reading(self, key: str, copy: PageCopy, body: bytes) -> PageCopy:
        options, document = self._reading_options(key), document_of(copy, body)
        self._emails[key] = []
        # A page that defeats the extractor is stored all the same, and extraction reports it.
        with suppress(Exception):
            findings = read_page(document, body, options)
            self._emails[key] = findings[0].emails
            copy = with_reading(copy, findings, options)
        self._latest = copy, document
        return copy

    def note_unread(self, url: str) -> None:
        reason = f"past the limit of {self.rules.max_pages} pages on one site"
        self.record.pages.setdefault(
            url, PageOutcome(SiteStatus.NOT_CRAWLED, time.time(), reason=reason)
        )

    def note(self, key: str, fetched: Fetched, *, needs_rendering: bool = False) -> None:
        error, earlier = fetched.error, self.record.pages.get(key)
        is_away = key == HOME and fetched.is_detour and site_of(fetched.url) != self.record.site
        # What fails while the home page does is asked for again with it.
        is_passing = error is self.veto.closed_by or (key != HOME and bool(self.visited.error))
        self.record.pages[key] = PageOutcome(
            status=error.status if error else SiteStatus.OK,
            fetched_at=time.time(),
            final_url=fetched.url,
            http_status=fetched.http_status,
            reason=error.reason if error else None,
            temporary=(error.temporary or is_passing) if error else is_away,
            needs_rendering=needs_rendering,
            rank=earlier.rank if earlier else None,
            role=earlier.role if earlier else "contact",
        )
        if key == HOME:
            self.visited.error = error

    async def _rendered(self, key: str, shell: Fetched) -> Fetched:
        page = None
        if self._renderer and not content.why_parked(shell.body):
            page = await self._renderer.render(shell, self._files, self.veto.deadline)
        if page and key == HOME:
            self._app = shell
        # An unchanged shell says nothing of its content, so it keeps no validators.
        return page or replace(
            shell, headers={"content-type": shell.headers.get("content-type", "")}
        )

    async def _route(self, url: str) -> Fetched | None:
        if not (self._renderer and self._app) or self.veto(url):
            return None
        return await self._renderer.render(self._app, self._files, self.veto.deadline, route=url)
