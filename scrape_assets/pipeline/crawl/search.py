"""Finding a site's contacts: of all that its pages link to or load, the likeliest is read next."""

import re
from collections import Counter
from collections.abc import Iterable

from scrape_assets.core.campaign.options import DEFAULT_MAX_PAGES
from scrape_assets.core.urls import site_of
from scrape_assets.net.bodies import gunzipped
from scrape_assets.net.session import MAX_BYTES
from scrape_assets.net.sitemaps import parse_sitemap
from scrape_assets.pages.anchors import anchors_in, page_key
from scrape_assets.pages.document import Document
from scrape_assets.pages.forwards import forward_target
from scrape_assets.pages.link_topics import Topic
from scrape_assets.pages.links import REPEAT_DISCOUNT, Link, likely_links, rank_urls
from scrape_assets.pages.loaded_files import files_of_page
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.menu import menu_links
from scrape_assets.pipeline.crawl import places
from scrape_assets.pipeline.crawl.site import SiteVisit
from scrape_assets.pipeline.crawl.store import HOME, PAGE_ROLES, PageCopy, Role

MAX_SITEMAPS = 3
MAX_FILES = 4
MAX_FILES_OF_A_SHELL = 10
# The first page of each main topic scores this much. It is read even once an address has shown.
_LIKELY = 0.45
_EARLIER = 0.4
_MOST_NOTED_UNREAD = 3
_DEEP = re.compile(r"[^/]+//[^/]+/(?:.*\d{3}|(?:[^/?]*/)*(?!index|home|default)[^/?]{6})")
_CONTACT_TOPICS = ("contact", "imprint")


class Search:
    """Chooses and fetches the contact pages of a site whose home page, `home`, has been read."""

    def __init__(self, site: SiteVisit, home: str) -> None:
        self._site = site
        self._home = home
        self._pages = site.record.pages
        self._seen = {page_key(home)}
        self._waiting: dict[str, tuple[Link, Role]] = {}
        self._chosen: dict[str, Role] = {}
        self._topics: Counter[Topic | None] = Counter()
        self._put_off: list[tuple[str, Role]] = []
        self._has_address = False
        self._has_contact_page = False
        self._pages_left = site.rules.max_pages - 1
        self._files_left = MAX_FILES_OF_A_SHELL if self._pages[HOME].needs_rendering else MAX_FILES

    async def run(self) -> None:
        self._take_in(HOME)
        self._recall()
        if (site := site_of(self._home)) != self._site.record.site and _DEEP.match(self._home):
            # If the listed domain forwards to a page on a host, the root shows what is the host's.
            self._add([Link(places.home_url(site, self._home), _LIKELY)], "menu")
        await self._follow()
        if self._has_no_lead() and not self._site.veto(self._home):
            self._add((Link(url, _LIKELY) for url in (await self._from_sitemap())[:2]), "contact")
            await self._follow()
        await self._guess()
        self._note_unread()
        record, ranks = self._site.record, {key: n for n, key in enumerate(self._chosen, 1)}
        record.page_limit = self._site.rules.max_pages
        for key, page in self._pages.items():
            role = self._chosen.get(key, page.role)
            self._pages[key] = page._replace(rank=ranks.get(key), role=role)

    async def _follow(self) -> None:
        while (best := self._next()) is not None:
            link, role = self._waiting.pop(best)
            self._seen.add(best)
            self._topics[link.topic] += 1
            await self._read(link, role, is_linked=True)

    def _next(self) -> str | None:
        """Most sites give their address on a likely page, and need no closer look at the others."""
        best = self._best()
        if best is not None and self._worth(self._waiting[best][0]) >= _LIKELY:
            return best
        while self._put_off and not self._has_address:
            self._look_closer(*self._put_off.pop(0))
        return self._best()

    def _best(self) -> str | None:
        # A user who allows more pages wants more of the likely ones.
        least = _LIKELY * min(1, (DEFAULT_MAX_PAGES / self._site.rules.max_pages) ** 2)
        worth = {
            key: self._worth(link)
            for key, (link, role) in self._waiting.items()
            if (self._files_left if role == "file" else self._pages_left)
            and (link.topic or link.score >= _LIKELY or not self._has_address)
        }
        best = max(worth, key=worth.__getitem__, default=None)
        return (
            best if best is not None and (not self._has_address or worth[best] >= least) else None
        )

    def _worth(self, link: Link) -> float:
        return (
            link.score * REPEAT_DISCOUNT ** self._topics[link.topic] if link.topic else link.score
        )

    async def _read(self, link: Link, role: Role, *, is_linked: bool) -> None:
        url = link.url
        self._chosen[url] = role
        if role == "file":
            self._files_left -= 1
            await self._site.read_file(url, self._home)
        else:
            self._pages_left -= 1
            await self._site.read(url, may_be_route=is_linked)
        page = self._pages[url]
        # Many sites send every unknown path to the home page.
        if page.is_ok and page_key(page.final_url or url) == page_key(self._home):
            return
        is_named = link.topic and link.topic.name in _CONTACT_TOPICS
        if page.is_ok and role != "file" and (is_named or places.names_contact_page(url)):
            self._has_contact_page = True
        self._take_in(url, role)

    def _take_in(self, key: str, role: Role = "contact") -> None:
        """Note what a page shows and leads to. If it failed this time, its last copy serves."""
        if (copy := self._site.copy(key)) is None:
            return
        wants_links = key == HOME or role == "file" or self._is_first_page()
        self._has_address = self._has_address or self._site.shows_address(key, copy, role)
        if self._has_address and not wants_links:
            return
        document = self._document(copy, role)
        self._put_off.append((key, role))
        if self._is_own(copy, document):
            anchors, routes = anchors_in(document), self._site.is_rendered
            self._add(likely_links(document, anchors, with_routes=routes), "contact")

    def _look_closer(self, key: str, role: Role) -> None:
        """Seek all else that the page leads to."""
        if (copy := self._site.copy(key)) is None:
            return
        document = self._document(copy, role)
        if not self._is_own(copy, document):
            return
        anchors, routes = anchors_in(document), self._site.is_rendered
        self._add(menu_links(document, anchors, with_routes=routes), "menu")
        self._add(files_of_page(document), "file")
        target = forward_target(copy.unpack(), document.url)
        if target and site_of(target) == site_of(document.url):
            self._add([Link(target, _LIKELY)], "contact")

    def _document(self, copy: PageCopy, role: Role) -> Document:
        if role != "file":
            return self._site.document(copy)
        # A fragment's links start from the page that includes it.
        return Document(decode_page(copy.unpack(), copy.content_type), self._home)

    def _is_own(self, copy: PageCopy, document: Document) -> bool:
        """A page may have redirected to another site, whose pages are not this one's."""
        return copy.form == "page" and site_of(document.url) == site_of(self._home)

    def _is_first_page(self) -> bool:
        """Whether the home page led only to ordinary pages, as a splash page does."""
        return not any(self._topics) and not any(link.topic for link, _ in self._waiting.values())

    def _add(self, links: Iterable[Link], role: Role) -> None:
        for link in links:
            key = page_key(link.url)
            known = self._waiting.get(key)
            if key not in self._seen and (known is None or link.score > known[0].score):
                self._waiting[key] = link, role

    def _recall(self) -> None:
        """A page that gave an address last time is read again, even if nothing leads to it now.

        A script is not: servers keep old bundles.
        """
        if self._has_address:
            return
        for url, page in self._pages.items():
            is_here = page.rank and page.role in PAGE_ROLES and site_of(url) == site_of(self._home)
            copy = self._site.copy(url) if is_here else None
            if copy and self._site.shows_address(url, copy, page.role):
                self._add([Link(url, _EARLIER)], page.role)

    def _has_no_lead(self) -> bool:
        """Whether the contact page may be one that nothing links to."""
        return bool(self._pages_left) and not (self._has_address or self._has_contact_page)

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
                return [url for url in found if page_key(url) not in self._seen]
        return []

    async def _guess(self) -> None:
        if not self._has_no_lead():
            return
        copy = self._site.copy(HOME)
        root = places.home_url(site_of(self._home), self._home)
        for url in places.usual_contact_urls(root, copy.unpack() if copy else b""):
            if self._has_no_lead() and page_key(url) not in self._seen and not self._site.veto(url):
                self._seen.add(page_key(url))
                await self._read(Link(url, _LIKELY), "contact", is_linked=False)
                await self._follow()

    def _note_unread(self) -> None:
        """Name the likely pages that there was no room for, so that a blank has its true reason."""
        left = [
            link.url
            for link, role in self._waiting.values()
            if role == "contact" and self._worth(link) >= _LIKELY and not self._has_address
        ]
        for url in left[:_MOST_NOTED_UNREAD]:
            self._chosen[url] = "unread"
            self._site.note_unread(url)
