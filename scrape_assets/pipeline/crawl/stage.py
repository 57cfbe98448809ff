"""The crawl stage: plan the shards, work them, and load the outcomes from the crawl store."""

import time
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

import polars as pl

from scrape_assets.core.sqlite import dropping_damaged
from scrape_assets.core.status import SiteStatus
from scrape_assets.net.browser import find_chromium
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.traffic import Traffic
from scrape_assets.pages.anchors import page_key
from scrape_assets.pipeline.crawl.places import home_url
from scrape_assets.pipeline.crawl.shard import ShardReport, crawl_shard
from scrape_assets.pipeline.crawl.store import (
    BUCKETS,
    HOME,
    CrawlStore,
    PageOutcome,
    SiteRecord,
    bucket_of,
    pages_folder,
)
from scrape_assets.pipeline.crawl.tasks import WORKING_URLS, CrawlRules, CrawlShard, SiteTask
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.pipeline.workers import ShardRunner, work_shards, worker_count
from scrape_assets.suppression.suppressions import forgotten
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES, CRAWL_REPORTS

_SITES_WORTH_A_PROCESS = 200
_SITES_PER_FRAME = 1000

crawl_here = partial(work_shards, crawl_shard)


def crawl_sites(
    run: RunContext,
    listings: pl.DataFrame,
    http: HttpClients,
    run_shards: ShardRunner[CrawlShard, ShardReport] = crawl_here,
) -> StageOutput:
    """One row for each page tried, and exactly one home row for each site."""
    return dropping_damaged(partial(_crawl, run, listings, http, run_shards), run.add_message)


def _crawl(
    run: RunContext,
    listings: pl.DataFrame,
    http: HttpClients,
    run_shards: ShardRunner[CrawlShard, ShardReport],
) -> StageOutput:
    started = time.monotonic()
    sites = list_sites(listings, run.campaign.region)
    rules = crawl_rules(run)
    shards = [] if run.options.offline else plan_crawl(run, sites, rules, http)
    due = sum(len(shard.tasks) for shard in shards)
    stored = sites.height - due
    run.progress(stored, sites.height)
    reports = run_shards(shards, lambda done: run.progress(stored + done, sites.height))
    del shards
    rows = load_pages(run, sites, rules)
    if not rules.renders and (shells := rows.filter("needs_rendering")["site"].n_unique()):
        run.add_message(
            f"Sites that need a browser to show their content: {shells:,}. See docs/crawling.md."
        )
    for failure in sorted({each.browser_failure for each in reports if each.browser_failure}):
        run.add_message(f"Pages that need a browser were not rendered, because {failure}")
    report = _report(rows, due, reports, time.monotonic() - started)
    stamp = {"run_id": run.run_id, "finished_at": datetime.now(UTC)}
    return StageOutput(rows, {CRAWL_REPORTS: CRAWL_REPORTS.frame([stamp | report])}, report=report)


def list_sites(listings: pl.DataFrame, region: str | None) -> pl.DataFrame:
    """Each site once, with its listed URLs and the commonest country of its listings."""
    return (
        listings.select("site", "website", "country")
        .drop_nulls(["site", "website"])
        .group_by("site")
        .agg(
            websites=pl.col("website").unique().sort(),
            region=pl.col("country").drop_nulls().mode().min(),
        )
        .with_columns(pl.col("region").fill_null(pl.lit(region, pl.String)))
        .sort("site")
    )


def crawl_rules(run: RunContext) -> CrawlRules:
    options = run.campaign.crawl
    return CrawlRules(
        max_pages=options.max_pages,
        max_listed_pages=options.max_listed_pages,
        started_at=run.started_at.timestamp(),
        fresh_since=run.fresh_since(options.fresh_days),
        renders=options.render and find_chromium() is not None,
        decodes=options.decode_emails,
        seeks_people=run.campaign.people,
        social_hosts=frozenset(run.campaign.social_hosts),
        forgotten=forgotten(run.warehouse),
    )


def plan_crawl(
    run: RunContext, sites: pl.DataFrame, rules: CrawlRules, http: HttpClients
) -> list[CrawlShard]:
    """Split the sites that need fetching into shards, by their hosts' buckets."""
    due = []
    working_urls: deque[str] = deque(maxlen=WORKING_URLS)
    with CrawlStore(pages_folder(run.home)) as store:
        for task in _tasks(sites):
            record = store.record(task.site)
            if record.pages:
                store.verify(task.site)
            if url := record.working_url:
                working_urls.append(url)
            is_forgotten = rules.forgotten and rules.forgotten.found_in(task.site)
            if not is_forgotten and rules.is_due(task, record):
                due.append(task)
    # Neighbours in a list tend to share a host, and would all queue for it at once.
    due.sort(key=lambda task: zlib.crc32(task.site.encode()))
    settings = run.settings
    count = worker_count(len(due), worth_a_process=_SITES_WORTH_A_PROCESS, wanted=settings.workers)
    count = min(count, BUCKETS, settings.sites_at_once, settings.requests_per_address)
    groups: dict[int, list[SiteTask]] = {}
    for task in due:
        groups.setdefault(bucket_of(task.site) % count, []).append(task)
    return [
        CrawlShard(
            tasks=tuple(tasks),
            rules=rules,
            http=http.shared_by(count),
            sites_at_once=settings.sites_at_once // count,
            requests_per_address=settings.requests_per_address // count,
            working_urls=tuple(working_urls),
            pages_folder=pages_folder(run.home),
        )
        for tasks in groups.values()
    ]


def load_pages(run: RunContext, sites: pl.DataFrame, rules: CrawlRules) -> pl.DataFrame:
    frames = [CONTACT_PAGES.frame()]
    with CrawlStore(pages_folder(run.home)) as store:
        for part in sites.iter_slices(_SITES_PER_FRAME):
            rows = (_rows(task, store.record(task.site), rules) for task in _tasks(part))
            frames.append(CONTACT_PAGES.frame(row for site in rows for row in site))
    return pl.concat(frames)


def _tasks(sites: pl.DataFrame) -> Iterator[SiteTask]:
    for site, websites, region in sites.iter_rows():
        # Where listings disagree, https is the likelier to be current.
        home = home_url(site, max(websites, key=lambda url: url.startswith("https:")))
        listed = tuple(url for url in websites if page_key(url) != page_key(home))
        yield SiteTask(site, home, listed, region)


def _rows(task: SiteTask, record: SiteRecord, rules: CrawlRules) -> Iterator[dict[str, object]]:
    chosen = rules.chosen(record).items()
    roles: dict[str, str] = {url: "contact" if role == "unread" else role for url, role in chosen}
    roles |= dict.fromkeys(task.listed, "listed")
    roles.pop(task.home, None)
    unread = "no stored page, and none was asked for"
    yield _row(task.site, task.home, "home", record.pages.get(HOME), unread)
    if len(task.listed) > rules.max_listed_pages:
        unread = f"past the limit of {rules.max_listed_pages} listed pages on one site"
    for url, role in roles.items():
        yield _row(task.site, url, role, record.pages.get(url), unread)


def _row(
    site: str, url: str, role: str, page: PageOutcome | None, unread: str
) -> dict[str, object]:
    row: dict[str, object] = {"site": site, "url": url, "role": role}
    if page is None:
        return row | {"status": SiteStatus.NOT_CRAWLED, "reason": unread, "needs_rendering": False}
    return row | {
        "final_url": page.final_url,
        "status": page.status,
        "reason": page.reason,
        "http_status": page.http_status,
        "needs_rendering": bool(page.needs_rendering),
        "fetched_at": datetime.fromtimestamp(page.fetched_at, UTC),
    }


def _report(
    rows: pl.DataFrame, fetched: int, shards: Sequence[ShardReport], seconds: float
) -> dict[str, int | float | str]:
    statuses = Counter(rows.filter(role="home")["status"])
    tried = max(statuses.total() - statuses[SiteStatus.NOT_CRAWLED], 1)
    traffic = Traffic()
    for shard in shards:
        traffic.add(shard.traffic)
    return {
        "sites": statuses.total(),
        "sites_fetched": fetched,
        "success_rate": round(statuses[SiteStatus.OK] / tried, 4),
        "block_rate": round(statuses[SiteStatus.BLOCKED] / tried, 4),
        "seconds": round(seconds, 2),
        "sites_per_second": round(fetched / seconds, 2) if fetched else 0.0,
        **traffic.figures(),
        "workers": len(shards),
        "cpu_seconds": round(sum((shard.cpu_seconds for shard in shards), 0.0), 2),
        "peak_memory_mb": round(sum(shard.peak_memory for shard in shards) / 2**20, 1),
    }
