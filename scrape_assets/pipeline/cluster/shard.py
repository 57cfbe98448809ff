"""A worker's side: one shard, held in memory, its results sent on as they come."""

import os
import socket
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from scrape_assets.core.errors import AbortError, ClusterError
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.core.settings import Settings, revealed
from scrape_assets.net.client import Client
from scrape_assets.pipeline.cluster.bucket import Bucket
from scrape_assets.pipeline.cluster.pace import RedisPace
from scrape_assets.pipeline.cluster.payloads import (
    Order,
    ReadingOrder,
    ReadSite,
    Results,
    StoredSite,
)
from scrape_assets.pipeline.cluster.registry import Registry, Round, RoundClosedError
from scrape_assets.pipeline.crawl.shard import ShardCrawl, ShardReport, loop_runner
from scrape_assets.pipeline.crawl.store import PageCopy, SiteRecord
from scrape_assets.pipeline.crawl.tasks import CrawlShard
from scrape_assets.pipeline.extraction.shard import ReadingReport, site_lines

_HEARTBEAT_SECONDS = 1
_CHECKPOINT_SECONDS = 2


class Outbox:
    """Finished sites. The work adds them, and another thread sends them."""

    def __init__(self, bucket: Bucket, registry: Registry, round_: Round) -> None:
        self._bucket, self._registry, self._round = bucket, registry, round_
        self._finished: deque[StoredSite | ReadSite] = deque()
        self.add = self._finished.append
        self.sent = 0

    def send(self, *, report: ShardReport | None = None, abort: str | None = None) -> None:
        sites = [self._finished.popleft() for _ in range(len(self._finished))]
        if not (sites or report or abort):
            return
        results = Results(
            worker=f"{socket.gethostname()}:{os.getpid()}",
            crawled=[site for site in sites if isinstance(site, StoredSite)],
            read=[site for site in sites if isinstance(site, ReadSite)],
            report=report,
            abort=abort,
        )
        name = f"{self._round.results_folder}/{uuid4().hex}"
        self._bucket.put(name, results.packed())
        # The coordinator closes a round before it clears the bucket, so no payload slips between.
        if not self._registry.is_open(self._round):
            self._bucket.delete([name])
            raise RoundClosedError
        self.sent += len(sites)


class HeldSites:
    """A `SiteStore` in memory: a worker's disk, which `forget` cannot reach, never holds a page."""

    def __init__(self, stored: Sequence[StoredSite], outbox: Outbox) -> None:
        self._stored = {site.record.site: site for site in stored}
        self._outbox = outbox

    def record(self, site: str) -> SiteRecord:
        # A copy, since a visit changes it and may be made again.
        record = self._stored[site].record
        return replace(record, pages=dict(record.pages))

    def copy(self, site: str, key: str) -> PageCopy | None:
        return self._stored[site].copies.get(key)

    def save(self, record: SiteRecord, copies: Mapping[str, PageCopy | None]) -> None:
        self._outbox.add(StoredSite(record=record, copies=dict(copies)))


def work_shard(settings: Settings, round_: Round, number: int) -> int:
    """Work a shard, unless it is taken or no longer wanted, and count the sites sent back."""
    registry = Registry(settings)
    if not registry.claim(round_, number):
        return 0

    def send_heartbeat() -> None:
        if not registry.is_open(round_):
            raise RoundClosedError
        registry.send_heartbeat(round_, number)

    bucket = Bucket(settings)
    outbox = Outbox(bucket, registry, round_)
    try:
        with suppress(RoundClosedError), Heartbeat(send_heartbeat, _HEARTBEAT_SECONDS) as heartbeat:
            order = Order.unpacked(bucket.get(round_.order_name(number)))
            sites, report = HeldSites(order.stored, outbox), None
            with Heartbeat(outbox.send, _CHECKPOINT_SECONDS) as sending:

                def tick(_: int) -> None:
                    heartbeat.check()
                    sending.check()

                if order.crawl:
                    pace = RedisPace(settings, round_, number)
                    report = _crawl(_with_local_settings(order.crawl, settings), sites, pace, tick)
                elif order.reading:
                    _read(order.reading, sites, outbox, tick)
            outbox.send(report=report)
    except AbortError as error:
        outbox.send(abort=f"on the worker {socket.gethostname()}: {error}")
        raise
    finally:
        with suppress(ClusterError):
            registry.end(round_, number)
    return outbox.sent


def _with_local_settings(shard: CrawlShard, settings: Settings) -> CrawlShard:
    """A worker uses its own DNS servers, proxies, allowed networks, sandbox and limits."""
    config = replace(
        shard.http.config,
        dns=replace(shard.http.config.dns, servers=settings.dns_servers),
        allow_networks=settings.allow_networks,
        proxies=tuple(map(revealed, settings.proxies)),
        browser_sandbox=settings.browser_sandbox,
        processes=1,
    )
    return replace(
        shard,
        http=replace(shard.http, config=config),
        sites_at_once=settings.sites_at_once,
        requests_per_address=settings.requests_per_address,
    )


def _crawl(
    shard: CrawlShard, sites: HeldSites, pace: RedisPace, tick: Callable[[int], None]
) -> ShardReport:
    async def crawl() -> ShardReport:
        async with pace:
            client = Client(shard.http.config, pace, per_address=shard.requests_per_address)
            return await ShardCrawl(shard, sites, client).run(tick)

    with loop_runner() as runner:
        return runner.run(crawl())


def _read(
    reading: ReadingOrder, sites: HeldSites, outbox: Outbox, tick: Callable[[int], None]
) -> None:
    for task in reading.tasks:
        report = ReadingReport()
        lines = site_lines(task, sites, reading.options, report)
        outbox.add(ReadSite(site=task.site, lines=lines, report=report))
        tick(1)
