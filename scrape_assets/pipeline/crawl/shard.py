"""Crawling one shard: many visits at once, each stored as it ends."""

import asyncio
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.status import SiteStatus
from scrape_assets.core.urls import site_of
from scrape_assets.net.browser import Renderer, find_chromium
from scrape_assets.net.client import Client
from scrape_assets.net.governor import Governor
from scrape_assets.net.outage import OutageWatch
from scrape_assets.net.replies import FetchError
from scrape_assets.net.session import Fetched
from scrape_assets.net.traffic import Traffic
from scrape_assets.pipeline.crawl.blocks import BlockWatch
from scrape_assets.pipeline.crawl.portals import PortalWatch
from scrape_assets.pipeline.crawl.site import SiteVisit, Visited
from scrape_assets.pipeline.crawl.store import HOME, CrawlStore, SiteRecord, SiteStore, StoredSites
from scrape_assets.pipeline.crawl.tasks import CrawlShard, SiteTask
from scrape_assets.pipeline.crawl.visit import visit
from scrape_assets.pipeline.crawl.withholding import withhold
from scrape_assets.pipeline.workers import Tick

_TICK_SECONDS = 0.25
_MAX_MEMORY_GROWTH = 500 * 2**20
_SPARE_FILES = 200
_SITES_AT_FIRST = 64
_SITES_AT_FIRST_RETRY = 8


@dataclass(slots=True)
class ShardReport:
    traffic: Traffic = field(default_factory=Traffic)
    cpu_seconds: float = 0
    peak_memory: int = 0
    browser_failure: str | None = None


def crawl_shard(shard: CrawlShard, tick: Tick) -> ShardReport:
    """Crawl into the store on this machine, paced against its other processes."""
    with (
        CrawlStore(shard.pages_folder) as store,
        shard.http.for_sites(per_address=shard.requests_per_address) as client,
        loop_runner() as runner,
    ):
        return runner.run(ShardCrawl(shard, store, client).run(tick))


def loop_runner() -> asyncio.Runner:
    if sys.platform == "win32":
        return asyncio.Runner()
    from uvloop import new_event_loop

    return asyncio.Runner(loop_factory=new_event_loop)


class _NothingStored:
    def record(self, site: str) -> SiteRecord:
        return SiteRecord(site)

    def copy(self, site: str, key: str) -> None:
        return None


class ShardCrawl:
    def __init__(self, shard: CrawlShard, store: SiteStore, client: Client) -> None:
        self._shard = shard
        self._store = store
        self._client = client
        chromium = find_chromium() if shard.rules.renders else None
        agent, sandbox = client.headers["user-agent"], client.config.browser_sandbox
        self._renderer = Renderer(chromium, agent, sandbox=sandbox) if chromium else None
        self._outage: OutageWatch[Visited] = OutageWatch(client, shard.working_urls)
        self._portal = PortalWatch(len(shard.tasks), shard.working_urls, self._revisit)
        self._blocks = BlockWatch(len(shard.tasks))
        self._process = psutil.Process()
        self._governor = Governor(
            max(_SITES_AT_FIRST // client.config.processes, _SITES_AT_FIRST_RETRY),
            _within_file_limit(shard.sites_at_once),
            max_memory=self._process.memory_info().rss + _MAX_MEMORY_GROWTH,
        )
        client.on_page = self._governor.note_page
        self._report = ShardReport(client.traffic)
        self._unreported = 0
        self._has_room = asyncio.Event()

    async def run(self, tick: Tick) -> ShardReport:
        started = time.process_time()
        try:
            async with asyncio.TaskGroup() as group:
                governing = group.create_task(self._govern(tick))
                visiting = group.create_task(self._visit_and_retry())
                while not visiting.done():
                    await asyncio.wait([visiting], timeout=_TICK_SECONDS)
                    await self._save_cleared(is_last_call=False)
                visiting.result()
                await self._save_cleared(is_last_call=True)
                governing.cancel()
        except ExceptionGroup as errors:
            self._save(self._portal.alone(seconds=0))
            raise _first(errors) from None
        finally:
            if self._renderer:
                self._report.browser_failure = self._renderer.failure
                await self._renderer.close()
        tick(self._unreported)
        self._report.cpu_seconds = time.process_time() - started
        self._measure_memory()
        return self._report

    async def _visit_and_retry(self) -> None:
        put_off: list[tuple[int, SiteTask]] = []
        await self._visit_all(enumerate(self._shard.tasks), put_off)
        self._governor.limit = min(self._governor.limit, _SITES_AT_FIRST_RETRY)
        await self._visit_all(put_off, None)

    async def _visit_all(
        self, tasks: Iterable[tuple[int, SiteTask]], put_off: list[tuple[int, SiteTask]] | None
    ) -> None:
        """Sites that our own load made fail go into `put_off`, if there is one, unstored."""
        governor = self._governor

        async def work(position: int, task: SiteTask) -> None:
            started, site = time.monotonic(), await self._visit(task, self._store)
            is_congested = governor.congested_at > started
            if put_off is not None and site.session.met_our_load(is_congested=is_congested):
                put_off.append((position, task))
            else:
                self._take(site.visited)
                self._blocks.note(position, site.visited)
            governor.open_visits -= 1
            self._has_room.set()

        async with asyncio.TaskGroup() as visits:
            for position, task in tasks:
                while governor.open_visits >= governor.limit:
                    self._has_room.clear()
                    await self._has_room.wait()
                governor.open_visits += 1
                visits.create_task(work(position, task))

    async def _visit(self, task: SiteTask, store: StoredSites) -> SiteVisit:
        site = SiteVisit(task, self._shard.rules, self._client, store, self._renderer)
        try:
            await visit(site, task)
        except ScrapeAssetsError:
            raise
        except FetchError as error:
            site.note(HOME, Fetched(url=task.home, error=error))
        except Exception as error:
            # Whatever one site manages to send, the others are still crawled.
            self._client.traffic.errors["unexpected"] += 1
            reason = f"could not be read ({type(error).__name__})"
            failure = FetchError(SiteStatus.HTTP_ERROR, "unexpected", reason)
            site.note(HOME, Fetched(url=task.home, error=failure))
        return site

    async def _revisit(self, url: str) -> Visited:
        return (await self._visit(SiteTask(site_of(url), url), _NothingStored())).visited

    def _take(self, visited: Visited) -> None:
        error = visited.error
        # A site that failed before is no news, but a refusal is never about the site.
        is_news = error and (not visited.failed_before or error.kind == "dns_refused")
        if not (error and is_news and self._outage.holds(error.kind, visited)):
            self._save(self._portal.add(visited))

    def _save(self, visits: list[Visited]) -> None:
        for visited in visits:
            if forgotten := self._shard.rules.forgotten:
                withhold(visited.record, visited.copies, forgotten)
            self._store.save(visited.record, visited.copies)
            self._unreported += 1

    async def _save_cleared(self, *, is_last_call: bool) -> None:
        for visited in await self._outage.cleared(is_last_call=is_last_call):
            self._save(self._portal.add(visited))
        self._save(await self._portal.cleared(is_last_call=is_last_call))

    async def _govern(self, tick: Tick) -> None:
        while True:
            due = time.monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            now, received = time.monotonic(), self._client.traffic.bytes_received
            memory = self._measure_memory()
            lag = now - due + self._client.backlog.seconds
            self._governor.adjust(now, received=received, lag=lag, memory=memory)
            self._has_room.set()
            finished, self._unreported = self._unreported, 0
            tick(finished)

    def _measure_memory(self) -> int:
        memory = self._process.memory_info().rss
        self._report.peak_memory = max(self._report.peak_memory, memory)
        return memory


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _within_file_limit(sites: int) -> int:
    """Raise the limit on open files as far as `sites` need, and say how many it allows."""
    if sys.platform == "win32":
        return sites
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = 2 * sites + _SPARE_FILES
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return sites
    with suppress(OSError, ValueError):
        raised = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
        soft = raised
    return max((soft - _SPARE_FILES) // 2, 1)
