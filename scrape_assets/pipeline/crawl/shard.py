"""Crawling one shard: many visits at once, each stored as it ends."""

import asyncio
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from scrape_assets.core.errors import AbortError, ScrapeAssetsError
from scrape_assets.core.status import SiteStatus
from scrape_assets.net.browser import Renderer, find_chromium
from scrape_assets.net.client import Client
from scrape_assets.net.governor import Governor
from scrape_assets.net.outage import SILENT_FAULTS, OutageWatch
from scrape_assets.net.replies import FetchError
from scrape_assets.net.session import Fetched
from scrape_assets.net.traffic import Traffic
from scrape_assets.pipeline.crawl.findings import withhold
from scrape_assets.pipeline.crawl.site import SiteVisit, Visited
from scrape_assets.pipeline.crawl.store import HOME, CrawlStore, SiteStore
from scrape_assets.pipeline.crawl.tasks import CrawlShard, SiteTask
from scrape_assets.pipeline.crawl.visit import visit
from scrape_assets.pipeline.workers import Tick

_TICK_SECONDS = 0.25
_MAX_MEMORY_GROWTH = 500 * 2**20
_SPARE_FILES = 200
_COHORT = 40
_FEWEST_ANSWERS = 20
_NEARLY_ALL = 0.9


@dataclass(slots=True)
class ShardReport:
    traffic: Traffic = field(default_factory=Traffic)
    cpu_seconds: float = 0
    peak_memory: int = 0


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


class BlockWatch:
    """Aborts when nearly every site that answers refuses us.

    Refusals end sooner than whole visits, so sites are judged in the groups they started in.
    """

    def __init__(self, sites: int) -> None:
        self._sites = sites
        self._cohorts: defaultdict[int, Counter[str]] = defaultdict(Counter)

    def note(self, position: int, visited: Visited) -> None:
        number = position // _COHORT
        cohort = self._cohorts[number]
        cohort["ended"] += 1
        # A rerun tries little but earlier failures, which are no news.
        if not visited.failed_before:
            cohort[visited.error.status if visited.error else SiteStatus.OK] += 1
        if cohort["ended"] == min(_COHORT, self._sites - number * _COHORT):
            del self._cohorts[number]
            blocked = cohort[SiteStatus.BLOCKED]
            answered = blocked + cohort[SiteStatus.OK]
            if answered >= _FEWEST_ANSWERS and blocked >= _NEARLY_ALL * answered:
                raise AbortError(
                    f"nearly every site refuses us ({blocked} of {answered} in a row): this"
                    " machine's address may be on a blocklist, or a firewall may be in the way"
                )


class ShardCrawl:
    def __init__(self, shard: CrawlShard, store: SiteStore, client: Client) -> None:
        self._shard = shard
        self._store = store
        self._client = client
        chromium = find_chromium() if shard.rules.renders else None
        self._renderer = Renderer(chromium, client.headers["user-agent"]) if chromium else None
        self._outage: OutageWatch[Visited] = OutageWatch(client, shard.last_working_url)
        self._blocks = BlockWatch(len(shard.tasks))
        self._process = psutil.Process()
        self._governor = Governor(
            _within_file_limit(shard.sites_at_once),
            max_memory=self._process.memory_info().rss + _MAX_MEMORY_GROWTH,
        )
        self._report = ShardReport(client.traffic)
        self._unreported = 0
        self._has_room = asyncio.Event()
        self._open_visits = 0

    async def run(self, tick: Tick) -> ShardReport:
        started = time.process_time()
        try:
            async with asyncio.TaskGroup() as group:
                watchers = [group.create_task(self._govern(tick)), group.create_task(self._clear())]
                await self._visit_all()
                for watcher in watchers:
                    watcher.cancel()
            for visited in await self._outage.cleared(is_last_call=True):
                self._save(visited)
        except ExceptionGroup as errors:
            raise _first(errors) from None
        finally:
            if self._renderer:
                await self._renderer.close()
        tick(self._unreported)
        self._report.cpu_seconds = time.process_time() - started
        self._measure_memory()
        return self._report

    async def _visit_all(self) -> None:
        async with asyncio.TaskGroup() as visits:
            for position, task in enumerate(self._shard.tasks):
                while self._open_visits >= self._governor.limit:
                    self._has_room.clear()
                    await self._has_room.wait()
                self._open_visits += 1
                visits.create_task(self._visit(position, task))

    async def _visit(self, position: int, task: SiteTask) -> None:
        site = SiteVisit(task.site, self._shard.rules, self._client, self._store, self._renderer)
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
        visited = site.visited
        if visited.error and visited.error.kind in SILENT_FAULTS and not visited.failed_before:
            self._outage.hold(visited.error.kind, visited)
        else:
            self._save(visited)
        self._blocks.note(position, visited)
        self._open_visits -= 1
        self._has_room.set()

    def _save(self, visited: Visited) -> None:
        if forgotten := self._shard.rules.forgotten:
            withhold(visited.record, visited.copies, forgotten)
        self._store.save(visited.record, visited.copies)
        self._unreported += 1

    async def _govern(self, tick: Tick) -> None:
        while True:
            due = time.monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            lag = time.monotonic() - due
            self._governor.adjust(self._client.traffic, lag=lag, memory=self._measure_memory())
            self._has_room.set()
            finished, self._unreported = self._unreported, 0
            tick(finished)

    async def _clear(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            for visited in await self._outage.cleared():
                self._save(visited)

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
