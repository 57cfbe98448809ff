"""Tells when it is our machine that sites refuse."""

from collections import Counter, defaultdict

from scrape_assets.core.errors import AbortError
from scrape_assets.core.status import SiteStatus
from scrape_assets.pipeline.crawl.site import Visited

_COHORT = 40
_FEWEST_ANSWERS = 20
_NEARLY_ALL = 0.9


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
