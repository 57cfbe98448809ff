"""One visit to one site: its home page, its contact pages, and the pages that listings name."""

from scrape_assets.core.status import SiteStatus
from scrape_assets.core.urls import site_of
from scrape_assets.net.guard import web_url
from scrape_assets.net.session import Fetched
from scrape_assets.pages import content
from scrape_assets.pages.forwards import forward_target
from scrape_assets.pipeline.crawl import places
from scrape_assets.pipeline.crawl.search import Search
from scrape_assets.pipeline.crawl.site import GONE, NOT_ITS_OWN, SiteVisit
from scrape_assets.pipeline.crawl.store import HOME
from scrape_assets.pipeline.crawl.tasks import SiteTask

_MAX_FORWARDS = 3
# The request interval shrinks at each visit, or one 429 would slow the site for ever.
_PACE_KEPT = 0.9
# Faults after which the site may still be there under its other scheme or name.
_CONNECTION_FAULTS = frozenset(
    {"no_such_name", "dns_failure", "refused", "unreachable", "no_connection"}
    | {"tls", "tls_issuer", "dropped", "bad_reply"}
)
_CONCLUSIVE_STATUSES = (*NOT_ITS_OWN, SiteStatus.BLOCKED, SiteStatus.ROBOTS_DENIED)


async def visit(site: SiteVisit, task: SiteTask) -> None:
    record, rules = site.record, site.rules
    record.region = task.region
    with site.session as session:
        host = session.host(web_url(task.home))
        if record.interval:
            host.slow_to(record.interval * _PACE_KEPT)
        if needs_home := rules.needs_home(record):
            await _read_home(site, task.home)
        if (home := record.pages[HOME]).is_ok and (needs_home or rules.needs_search(record)):
            await Search(site, home.final_url or task.home).run()
        for url in rules.listed_pages(task):
            await site.read(url, _on_working_origin(site, url))
        record.interval = host.safe_interval


async def _read_home(site: SiteVisit, listed: str) -> None:
    await site.keep(HOME, await _follow_forwards(site, await _reach_home(site, listed)))
    if error := site.visited.error:
        if error.status in NOT_ITS_OWN or error.http_status == GONE:
            site.record.pages = {HOME: site.record.pages[HOME]}
        if error.kind in _CONNECTION_FAULTS or error.status == SiteStatus.PARKED:
            site.veto.closed_by = error


async def _reach_home(site: SiteVisit, listed: str) -> Fetched:
    """Try the spelling that worked last time, then the listed URL, then its other spellings.

    A redirect to another page or site is followed anew each time, since it may not last.
    """
    remembered = _on_working_origin(site, listed)
    if remembered != listed and not site.rules.is_refresh:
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


async def _follow_forwards(site: SiteVisit, fetched: Fetched) -> Fetched:
    seen = {fetched.url}
    for _ in range(_MAX_FORWARDS):
        target = forward_target(fetched.body, fetched.url, fetched.headers.get("refresh", ""))
        if target is None or target in seen:
            break
        forwarded = await site.get(HOME, target)
        has_own_content = not content.is_bare(fetched.body)
        if forwarded.error and forwarded.error.status not in NOT_ITS_OWN and has_own_content:
            break
        seen |= {target, forwarded.url}
        fetched = forwarded
    return fetched


def _on_working_origin(site: SiteVisit, url: str) -> str:
    copy = site.copy(HOME)
    return places.on_origin_of(url, copy.url) if copy and site_of(copy.url) == site_of(url) else url
