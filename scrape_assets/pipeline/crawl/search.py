"""Finding a site's contact pages. Each source of candidates is used only if the last fell short."""

from collections.abc import Iterable

from scrape_assets.core.urls import site_of
from scrape_assets.net.bodies import gunzipped
from scrape_assets.net.session import MAX_BYTES
from scrape_assets.net.sitemaps import parse_sitemap
from scrape_assets.pages.document import Document
from scrape_assets.pages.links import contact_links, rank_urls
from scrape_assets.pages.markup import decode_page
from scrape_assets.pipeline.crawl import places
from scrape_assets.pipeline.crawl.site import SiteVisit
from scrape_assets.pipeline.crawl.store import HOME

MAX_SITEMAPS = 3


class Search:
    """Chooses and fetches the contact pages of a site whose home page, `home`, was just read."""

    def __init__(self, site: SiteVisit, home: str) -> None:
        self._site = site
        self._home = home
        self._pages = site.record.pages
        self._chosen: list[str] = []
        self._edition: list[str] = []

    async def run(self) -> None:
        site, chosen = self._site, self._chosen
        earlier = [url for url in site.rules.contact_pages(site.record) if self._pages[url].is_ok]
        await self._try(self._links(HOME))
        if not (chosen or site.shows_address) and (copy := site.copy(HOME)):
            # The home page may be no more than a choice of languages.
            self._edition = places.language_editions(self._home, copy.unpack())[:1]
            await self._try(self._edition)
        for url in list(chosen):
            if not site.shows_address:
                await self._try(self._links(url))
        if self._is_still_looking():
            await self._try(earlier)
        if self._is_still_looking() and not site.veto(self._home):
            await self._try(await self._from_sitemap())
        if self._is_still_looking():
            await self._guess()
        site.record.page_limit = site.rules.max_pages
        for key, page in self._pages.items():
            self._pages[key] = page._replace(rank=chosen.index(key) + 1 if key in chosen else None)

    def _has_room(self) -> bool:
        return len(self._chosen) + 1 < self._site.rules.max_pages

    def _is_still_looking(self) -> bool:
        pages = {url: self._pages[url] for url in self._chosen if url not in self._edition}
        # Many sites send every unknown path to the home page.
        read = [url for url, page in pages.items() if page.is_ok and page.final_url != self._home]
        # Where a script draws the menu, the footer's privacy link may be the only one.
        is_found = any(self._site.shows_address or places.names_contact_page(url) for url in read)
        return self._has_room() and not is_found

    async def _try(self, urls: Iterable[str]) -> None:
        for url in urls:
            if self._has_room() and url not in self._chosen and url != self._home:
                self._chosen.append(url)
                await self._site.read(url)

    def _links(self, key: str) -> list[str]:
        copy = self._site.copy(key) if self._has_room() and self._pages[key].is_ok else None
        if copy is None or copy.form != "page":
            return []
        links = contact_links(Document(decode_page(copy.unpack(), copy.content_type), copy.url))
        # A contact page may have redirected to another site, whose pages are not this one's.
        return links if site_of(copy.url) == site_of(self._home) else []

    async def _from_sitemap(self) -> list[str]:
        session, home = self._site.session, self._home
        queue = session.sitemaps(home) or [places.on_origin_of("/sitemap.xml", home)]
        for _ in range(MAX_SITEMAPS):
            if not queue:
                break
            fetched = await session.get(queue.pop(0), attempts=1)
            sitemap = parse_sitemap(gunzipped(fetched.body, MAX_BYTES))
            if sitemap.is_index:
                # Publishing systems keep fixed pages apart from posts and products.
                queue = sorted(sitemap.urls, key=lambda url: "page" not in url.lower()) + queue
            elif found := rank_urls(sitemap.urls, url=home):
                return found
        return []

    async def _guess(self) -> None:
        copy = self._site.copy(HOME)
        root = places.home_url(site_of(self._home), self._home)
        for url in places.usual_contact_urls(root, copy.unpack() if copy else b""):
            if self._is_still_looking() and not self._site.veto(url):
                await self._try([url])
