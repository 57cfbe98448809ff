"""Finding a site's items: in its sitemaps, in a paged list, or by its links."""

import re
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from itertools import count
from urllib.parse import quote

from scrape_assets.core.errors import AbortError
from scrape_assets.net.bodies import gunzipped, too_large
from scrape_assets.net.sitemaps import Sitemap, is_sitemap, parse_sitemap
from scrape_assets.pipeline.recipes.failures import Cause, Failure
from scrape_assets.pipeline.recipes.fetcher import MAX_LIST_BYTES, Fetcher, page_of
from scrape_assets.pipeline.recipes.harvest_store import HarvestStore
from scrape_assets.pipeline.recipes.model import AUTOMATIC, ListDiscovery, Recipe, SitemapDiscovery
from scrape_assets.pipeline.recipes.page import ParsedPage, Scope
from scrape_assets.pipeline.recipes.reading import Found, ListPage, digest_of, read_list
from scrape_assets.suppression.blocklist import Blocklist

_BARREN_PAGES = 3
# What APIs answer when asked for a page past their last.
_PAST_THE_END = (400, 404, 410, 416, 422)


class PartialListError(AbortError):
    """The list broke off, but the items on its earlier pages can still be had."""


class Discovery:
    def __init__(
        self,
        recipe: Recipe,
        fetcher: Fetcher,
        store: HarvestStore,
        *,
        started_at: float,
        forgotten: Blocklist,
    ) -> None:
        self._recipe, self._fetcher, self._store = recipe, fetcher, store
        self._site = fetcher.site
        self._started_at, self._forgotten = started_at, forgotten
        self.total: int | None = None
        """How many items the site says it has."""
        self.is_walking = False
        """Whether each page must be visited before the next can be found."""
        self.gaps: list[str] = []
        """Why some items may have been missed."""
        self.notes: list[str] = []

    async def found(self) -> AsyncGenerator[Found, None]:
        """Each item once. Nothing is asked for until its items are wanted."""
        rules, seen = self._recipe.discover, set()
        every = self._listed(rules) if isinstance(rules, ListDiscovery) else self._mapped(rules)
        async for found in every:
            if found.key not in seen:
                seen.add(found.key)
                yield found

    async def _listed(self, rules: ListDiscovery) -> AsyncIterator[Found]:
        url: str | None = self._list_url(rules, 0, "")
        asked: set[str] = set()
        keys: set[str] = set()
        barren = 0
        for index in count(1):
            if url is None or self._is_endless(url, asked, barren):
                return
            asked.add(url)
            page = await self._list_page(rules, url, index)
            if page is None or (rules.is_numbered and not page.found):
                return
            self.total = page.total or self.total
            barren = 0 if any(each.key not in keys for each in page.found) else barren + 1
            keys.update(each.key for each in page.found)
            for found in page.found:
                has_link = self._recipe.has_item_pages and not found.problem
                if not has_link or rules.wants(self._site.path_of(found.url)):
                    yield found
            is_templated = rules.is_numbered or (rules.cursor and page.next)
            url = self._list_url(rules, index, page.next or "") if is_templated else page.next

    def _list_url(self, rules: ListDiscovery, index: int, cursor: str) -> str:
        url = rules.start.replace("{page}", str(rules.first_page + index * rules.page_step))
        if not cursor:
            # The first page has no cursor, and an empty one is often refused.
            url = re.sub(r"(?<=[?&])[^=&?]+=\{cursor\}&?", "", url).rstrip("?&")
        return self._site.url(url.replace("{cursor}", quote(cursor, safe="")))

    def _is_endless(self, url: str, asked: set[str], barren: int) -> bool:
        if url in asked or barren >= _BARREN_PAGES:
            self.notes.append(f"The list only repeats itself, so it ends at page {len(asked):,}.")
            return True
        return self._is_over_limit(len(asked))

    def _is_over_limit(self, pages: int) -> bool:
        limit = self._recipe.discover.max_pages
        if pages >= limit:
            self.gaps.append(f"discovery stopped at {limit:,} pages (`discover.max_pages`)")
        return pages >= limit

    async def _list_page(self, rules: ListDiscovery, url: str, number: int) -> ListPage | None:
        key = digest_of([url, self._recipe.model_dump_json()])
        if stored := self._store.list_page(key, since=self._started_at):
            return stored
        fetched = await self._fetcher.list_page(url)
        if fetched.error:
            failure = Failure.of(fetched.error)
            if number > 1 and rules.is_numbered and fetched.http_status in _PAST_THE_END:
                if not failure.is_gone:
                    self.gaps.append(f"page {number:,} of the list answers {failure.reason}")
                return None
            error = failure.abort(f"page {number:,} of the list")
            raise error if failure.is_refusal else PartialListError(str(error))
        page = page_of(fetched)
        if number == 1:
            self._site.also_at(fetched.url)
        listed = read_list(page, self._recipe, rules, self._site)
        if not listed.found and self._is_not_a_list(page, rules, is_first=number == 1):
            raise PartialListError(
                f"{Cause.LAYOUT.value}: `discover.items` is not found on list page {number:,}"
            )
        if not (self._forgotten and self._forgotten.found_in(repr(listed))):
            self._store.save_list_page(key, listed, time.time())
        return listed

    def _is_not_a_list(self, page: ParsedPage, rules: ListDiscovery, *, is_first: bool) -> bool:
        """Whether a page without entries is something other than an empty list."""
        if len(rules.items.jmespath) < len(rules.items.places):
            return is_first and bool(self._store.keys())
        searched = (Scope(page).search(each) for each in rules.items.jmespath)
        return page.data is None or (is_first and all(each is None for each in searched))

    async def _mapped(self, rules: SitemapDiscovery) -> AsyncIterator[Found]:
        sitemaps = await self._first_sitemaps(rules)
        if not sitemaps:
            async for found in self._walked(rules):
                yield found
            return
        # A translated page is used only if the original is in no sitemap.
        twins, elsewhere = [], 0
        async for sitemap in self._with_children(sitemaps, rules):
            for listed in sitemap.urls:
                url = self._site.moved(listed)
                path = self._site.path_of(url)
                if not self._site.holds(url):
                    elsewhere += 1
                elif rules.wants(path):
                    key = re.sub(rules.twins, "", path, count=1) if rules.twins else path
                    found = Found(key, url, sitemap.modified.get(listed))
                    if key == path:
                        yield found
                    else:
                        twins.append(found)
        for twin in twins:
            yield twin
        if elsewhere:
            self.notes.append(f"Left out {elsewhere:,} URLs that the sitemap lists on other sites.")

    async def _first_sitemaps(self, rules: SitemapDiscovery) -> dict[str, Sitemap]:
        """The sitemaps to start from; empty if there are none and links are followed instead."""
        site, is_automatic = self._site, rules.sitemap == AUTOMATIC
        urls = [f"{site.origin}/sitemap.xml" if is_automatic else site.url(rules.sitemap)]
        if is_automatic:
            # This reads robots.txt too, which may announce others.
            start = await self._fetcher.list_page(site.base)
            if start.error and Failure.of(start.error).cause not in (Cause.ITEM, Cause.ROBOTS):
                raise Failure.of(start.error).abort("the base URL")
            site.also_at(start.url)
            announced = self._fetcher.session.sitemaps(site.base if start.error else start.url)
            urls = [site.moved(url) for url in announced[: rules.max_pages]] or urls
        read = {url: await self._sitemap(url, is_first=True) for url in dict.fromkeys(urls)}
        sitemaps = {url: each for url, each in read.items() if isinstance(each, Sitemap)}
        failures = [each for each in read.values() if isinstance(each, Failure)]
        if sitemaps:
            self.gaps += [f"a sitemap was not read ({each.reason})" for each in failures]
        elif not rules.or_follow_links or failures[0].is_temporary:
            raise failures[0].abort("the sitemap")
        return sitemaps

    async def _with_children(
        self, first: dict[str, Sitemap], rules: SitemapDiscovery
    ) -> AsyncIterator[Sitemap]:
        waiting, known = deque(first), set(first)
        for done in count():
            if not waiting or self._is_over_limit(done):
                return
            url = waiting.popleft()
            sitemap = first.pop(url, None) or await self._sitemap(url, is_first=False)
            if isinstance(sitemap, Failure):
                if sitemap.is_site_wide:
                    raise sitemap.abort("a sitemap")
                if sitemap.is_temporary:
                    raise PartialListError(str(sitemap.abort("a sitemap")))
                self.gaps.append(f"a sitemap was not read ({sitemap.reason})")
            elif not sitemap.is_index:
                yield sitemap
            else:
                for child in map(self._site.moved, sitemap.urls):
                    is_unwanted = any(re.search(each, child) for each in rules.exclude_sitemaps)
                    if child not in known and not is_unwanted:
                        known.add(child)
                        waiting.append(child)

    async def _sitemap(self, url: str, *, is_first: bool) -> Sitemap | Failure:
        fetched = await self._fetcher.list_page(url)
        if fetched.error:
            return Failure.of(fetched.error)
        xml = gunzipped(fetched.body, MAX_LIST_BYTES + 1)
        if len(xml) > MAX_LIST_BYTES:
            return Failure.of(too_large(MAX_LIST_BYTES))
        if not is_sitemap(xml):
            return Failure(Cause.ITEM, "it is not a sitemap's XML")
        if is_first:
            self._site.also_at(fetched.url)
        return parse_sitemap(xml)

    async def _walked(self, rules: SitemapDiscovery) -> AsyncIterator[Found]:
        self.is_walking = True
        self.notes.append("The site has no sitemap, so its links were followed.")
        start = Found(self._site.path_of(self._site.base), self._site.base)
        waiting, known = deque([start]), {start.key}
        for done in count():
            if not waiting or self._is_over_limit(done):
                return
            page = waiting.popleft()
            yield page
            visit = self._store.visit(page.key)
            for url in visit.links if visit else ():
                path = self._site.path_of(url)
                if path not in known and rules.wants(path):
                    known.add(path)
                    waiting.append(Found(path, url))
