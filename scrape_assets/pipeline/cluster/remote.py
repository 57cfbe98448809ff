"""Takes the shards that were planned for this machine, and has the cluster work them instead."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from scrape_assets.core.errors import AbortError, os_errors
from scrape_assets.pipeline.cluster.payloads import Order, ReadingOrder, Results, StoredSite
from scrape_assets.pipeline.cluster.rounds import Dispatch, Rounds, Work
from scrape_assets.pipeline.crawl.shard import ShardReport
from scrape_assets.pipeline.crawl.store import CrawlStore
from scrape_assets.pipeline.crawl.tasks import WORKING_URLS, CrawlShard
from scrape_assets.pipeline.extraction.shard import ROW_KINDS, ReadingReport, ReadingShard
from scrape_assets.pipeline.run import RunContext


@dataclass(frozen=True, slots=True)
class Cluster:
    run: RunContext
    dispatch: Dispatch

    def crawl(
        self, shards: Sequence[CrawlShard], progress: Callable[[int], None]
    ) -> list[ShardReport]:
        """Crawl into this machine's store. The reports are one for each worker process."""
        if not shards:
            return []
        tasks = {task.site: task for shard in shards for task in shard.tasks}
        total, working_urls = len(tasks), deque(shards[0].working_urls, WORKING_URLS)
        # Proxy URLs hold passwords, and a worker has its own.
        http = shards[0].http
        pattern = replace(shards[0], http=replace(http, config=replace(http.config, proxies=())))
        reports: dict[str, ShardReport] = {}

        def order(sites: Sequence[str]) -> Order:
            shard = replace(
                pattern,
                tasks=tuple(tasks[site] for site in sites),
                working_urls=tuple(working_urls),
            )
            return Order(crawl=shard, stored=[_stored(store, site) for site in sites])

        def load(results: Results) -> None:
            for site in results.crawled:
                if tasks.pop(site.record.site, None):
                    store.save(site.record, site.copies)
                    if url := site.record.working_url:
                        working_urls.append(url)
            if results.report:
                _add(results.report, to=reports.setdefault(results.worker, ShardReport()))
            progress(total - len(tasks))

        with CrawlStore(pattern.pages_folder) as store:
            Rounds(self.run, self.dispatch, Work(lambda: list(tasks), order, load)).work_all()
        return list(reports.values())

    def read(
        self, shards: Sequence[ReadingShard], progress: Callable[[int], None]
    ) -> list[ReadingReport]:
        """Extract from this machine's store into the shards' files."""
        if not shards:
            return []
        tasks = {task.site: task for shard in shards for task in shard.tasks}
        total, first, report = len(tasks), shards[0], ReadingReport()

        def order(sites: Sequence[str]) -> Order:
            wanted = [tasks[site] for site in sites]
            reading = ReadingOrder(tasks=wanted, options=first.options)
            return Order(reading=reading, stored=[_stored(store, site) for site in sites])

        def load(results: Results) -> None:
            for site in results.read:
                if tasks.pop(site.site, None):
                    for file, lines in zip(files, site.lines, strict=True):
                        file.write(lines)
                    report.pages_read += site.report.pages_read
                    report.pages_unreadable += site.report.pages_unreadable
            progress(total - len(tasks))

        with os_errors(AbortError, f"cannot write to {first.output.parent}"):
            for path in (shard.file(kind) for shard in shards for kind in ROW_KINDS):
                path.write_bytes(b"")
            with CrawlStore(first.pages_folder) as store, ExitStack() as stack:
                files = [stack.enter_context(first.file(kind).open("wb")) for kind in ROW_KINDS]
                Rounds(self.run, self.dispatch, Work(lambda: list(tasks), order, load)).work_all()
        return [report]


def _stored(store: CrawlStore, site: str) -> StoredSite:
    record = store.record(site)
    return StoredSite(record=record, copies={key: store.copy(site, key) for key in record.pages})


def _add(report: ShardReport, *, to: ShardReport) -> None:
    to.traffic.add(report.traffic)
    to.cpu_seconds += report.cpu_seconds
    to.peak_memory = max(to.peak_memory, report.peak_memory)
    to.browser_failure = to.browser_failure or report.browser_failure
