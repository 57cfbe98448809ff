"""Tells when a captive portal, a filter or a lying resolver answers in the sites' place.

Real sites end at pages of their own. So a visit is held back until enough later ones have ended
otherwise, since storing it would replace the site's last good pages.
"""

import hashlib
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scrape_assets.core.errors import AbortError
from scrape_assets.core.status import SiteStatus
from scrape_assets.core.urls import company_domain, site_of
from scrape_assets.pages.content import title_of
from scrape_assets.pipeline.crawl.site import Visited
from scrape_assets.pipeline.crawl.store import HOME
from scrape_assets.pipeline.crawl.tasks import WORKING_URLS

_LEAD_TO_CLEAR = 5
_MANY = 20
_FEW = 5
_FEW_READ_BEFORE = 3
_ALONE_SECONDS = 2


class _Ending(NamedTuple):
    description: str
    content: object = None
    is_own_page: bool = False


@dataclass(slots=True)
class _Alike:
    visits: list[Visited] = field(default_factory=list)
    since: float = field(default_factory=time.monotonic)
    others: int = 0
    """The visits that ended otherwise since the first of these."""

    def is_suspect(self, fewest: int) -> bool:
        if len(self.visits) < max(fewest, self.others + 1):
            return False
        # One firm's subdomains may well be alike.
        sites = (each.record.site for each in self.visits)
        return len({company_domain(f"http://{site}") or site for site in sites}) >= fewest


class PortalWatch:
    """`revisit` reads a site again without storing it. `working_urls` are from earlier runs."""

    def __init__(
        self, sites: int, working_urls: Sequence[str], revisit: Callable[[str], Awaitable[Visited]]
    ) -> None:
        self._to_come = sites
        self._earlier_urls = working_urls
        self._recent_urls: deque[str] = deque(maxlen=WORKING_URLS)
        self._revisit = revisit
        self._held: dict[_Ending, _Alike] = {}
        self._ended = 0

    def add(self, visited: Visited) -> list[Visited]:
        """Take a visit, and give those that can now be stored."""
        self._to_come -= 1
        if (ending := _ending_of(visited)) is None:
            return [visited]
        self._ended += 1
        self._held.setdefault(ending, _Alike()).visits.append(visited)
        cleared = []
        for each, group in list(self._held.items()):
            group.others += each != ending
            if group.others - len(group.visits) >= _LEAD_TO_CLEAR:
                cleared += self._release(each)
        return cleared

    def alone(self, *, seconds: float = _ALONE_SECONDS) -> list[Visited]:
        """Give the visits that stayed on their own site, and that none has matched for so long."""
        before = time.monotonic() - seconds
        lone = [
            ending
            for ending, group in self._held.items()
            if len(group.visits) == 1 and ending.is_own_page and group.since <= before
        ]
        return [visit for ending in lone for visit in self._release(ending)]

    async def cleared(self, *, is_last_call: bool) -> list[Visited]:
        """The held visits that can now be trusted. Raises `AbortError` behind a portal."""
        trusted = self.alone()
        for ending, group in list(self._held.items()):
            were_read = is_last_call and all(each.was_read_at for each in group.visits)
            if group.is_suspect(_FEW_READ_BEFORE if were_read else _FEW if is_last_call else _MANY):
                await self._abort_unless_others_differ(ending, group)
                trusted += self._release(ending)
            elif is_last_call:
                if len(group.visits) == self._ended > 1:
                    _ask_again_next_run(group)
                trusted += self._release(ending)
            elif len(group.visits) + self._to_come < min(_FEW_READ_BEFORE, self._ended):
                # Too few are left to match these, so they need not wait for a slow site.
                trusted += self._release(ending)
        return trusted

    def _release(self, ending: _Ending) -> list[Visited]:
        visits = group.visits if (group := self._held.pop(ending, None)) else []
        if ending.is_own_page and len(visits) == 1:
            self._recent_urls.append(visits[0].record.pages[HOME].final_url or "")
        return visits

    async def _abort_unless_others_differ(self, ending: _Ending, group: _Alike) -> None:
        """A chain's domains can all lead to one page, but then other sites still show their own."""
        count, seen = len(group.visits), len(group.visits) + group.others
        is_most = count > self._ended / 2
        urls = self._earlier_urls or ([] if is_most else list(self._recent_urls))
        endings = [_ending_of(await self._revisit(url)) for url in urls]
        if ending in endings or not any(each and each.is_own_page for each in endings):
            raise AbortError(
                f"most sites {ending.description}: {count} of the last {seen}, which were not"
                " stored. A captive portal, a filter or the resolver seems to answer in their"
                " place. Check the network, then run again to resume"
            )


def _ask_again_next_run(group: _Alike) -> None:
    """For a list too short to judge."""
    for visited in group.visits:
        pages = visited.record.pages
        pages[HOME] = pages[HOME]._replace(temporary=True)


def _ending_of(visited: Visited) -> _Ending | None:
    """None if the visit is no news, or could as well have ended so on any day."""
    error, copies = visited.error, visited.copies
    is_known = visited.was_read_at is not None
    if visited.is_unchanged or (error and visited.failed_before):
        return None
    if error and error.status in (SiteStatus.SOCIAL, SiteStatus.PARKED) and not is_known:
        return None
    own = {visited.record.site, site_of(visited.was_read_at or "")}
    # A page other than the home page counts too, since a portal can cut in during a visit.
    ends = [error.led_to if error else None, visited.record.pages[HOME].final_url]
    ends += [copy.url for copy in copies.values() if copy]
    if url := next((url for url in ends if url and site_of(url) not in own), None):
        copy = next((copy for copy in copies.values() if copy and copy.url == url), None)
        return _Ending(f"lead to {site_of(url)}", copy and title_of(copy.unpack()))
    if error is None:
        packed = b"".join(copy.packed for copy in copies.values() if copy)
        digest = hashlib.sha256(packed).digest()
        return _Ending("show the same page", digest, is_own_page=True) if packed else None
    if error.reason.startswith("bad certificate"):
        return _Ending("have a bad certificate")
    drops_pages = is_known and HOME in copies
    return _Ending(f"end alike ({error.reason})") if drops_pages else None
