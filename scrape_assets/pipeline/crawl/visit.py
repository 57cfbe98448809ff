"""One visit to one site: its home page, its contact pages, and the pages that listings name."""

from scrape_assets.core.status import SiteStatus
from scrape_assets.core.urls import site_of
from scrape_assets.net.guard import web_url
from scrape_assets.net.session import Fetched
from scrape_assets.pages import content
from scrape_assets.pipeline.crawl import places
from scrape_assets.pipeline.crawl.search import Search
from scrape_assets.pipeline.crawl.site import NOT_ITS_OWN, SiteVisit
from scrape_assets.pipeline.crawl.store import HOME
from scrape_assets.pipeline.crawl.tasks import SiteTask

_MAX_REFRESHES = 2
# The request interval shrinks at each visit, or one 429 would slow the site for ever.
_PACE_KEPT = 0.9
# Faults after which the site may still be there under its other scheme or name.
_CONNECTION_FAULTS = frozenset(
    {"no_such_name", "dns_failure", "refused", "unreachable", "no_connection"}
    | {"tls", "dropped", "bad_reply"}
)
_CONCLUSIVE_STATUSES = (*NOT_ITS_OWN, SiteStatus.BLOCKED, SiteStatus.ROBOTS_DENIED)


async def visit(site: SiteVisit, task: SiteTask) -> None:
    record, rules = site.record, site.rules
    record.region = task.region
    with site.session as session:
        host = session.host(web_url(task.home))
        if record.interval:
            host.slow_to(record.interval * _PACE_KEPT)
        if rules.needs_search(record):
            await _read_home(site, task.home)
            if (home := record.pages[HOME]).is_ok:
                await Search(site, home.final_url or task.home).run()
        elif record.pages[HOME].is_ok:
            for url in rules.contact_pages(record):
                await site.read(url)
        for url in rules.listed_pages(task):
            await site.read(url, _on_working_origin(site, url))
        record.interval = host.safe_interval


async def _read_home(site: SiteVisit, listed: str) -> None:
    await site.keep(HOME, await _follow_refreshes(site, await _reach_home(site, listed)))
    if error := site.visited.error:
        if error.status in NOT_ITS_OWN:
            site.record.pages = {HOME: site.record.pages[HOME]}
        if error.kind in _CONNECTION_FAULTS or error.status == SiteStatus.PARKED:
            site.veto.closed_by = error


async def _reach_home(site: SiteVisit, listed: str) -> Fetched:
    """Try what worked last time, then the listed URL, then its other spellings."""
    if (remembered := _remembered_home(site, listed)) != listed:
        fetched = await site.get(HOME, remembered)
        if fetched.error is None or fetched.error.status == SiteStatus.BLOCKED:
            return fetched
    first = await site.get(HOME, listed)
    if first.error and first.error.kind in _CONNECTION_FAULTS:
        for url in places.other_spellings(listed):
            other = await site.get(HOME, url, attempts=1)
            if other.error is None or other.error.status in _CONCLUSIVE_STATUSES:
                return other
    return first


async def _follow_refreshes(site: SiteVisit, fetched: Fetched) -> Fetched:
    for _ in range(_MAX_REFRESHES):
        target = content.refresh_target(fetched.body, fetched.url)
        if target is None or target == fetched.url:
            break
        forwarded = await site.get(HOME, target)
        if forwarded.error and forwarded.error.status not in NOT_ITS_OWN:
            break
        fetched = forwarded
    return fetched


def _remembered_home(site: SiteVisit, listed: str) -> str:
    """The home URL that worked last time. A redirect to another path may not last."""
    copy = site.copy(HOME)
    if copy and places.is_same_page(copy.url, listed):
        return copy.url
    return _on_working_origin(site, listed)


def _on_working_origin(site: SiteVisit, url: str) -> str:
    copy = site.copy(HOME)
    return places.on_origin_of(url, copy.url) if copy and site_of(copy.url) == site_of(url) else url
