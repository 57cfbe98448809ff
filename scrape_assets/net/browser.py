"""Rendering empty shells in Chromium, which is given no network of its own.

Every request that a page makes is answered through the site's session, so robots.txt, the pace and
the address guard hold for scripts and data as they do for pages.
"""

import asyncio
import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from scrape_assets.core.errors import AbortError
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.session import MAX_BYTES, Fetched, HttpSession
from scrape_assets.pages.content import is_empty_shell

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, Page, Playwright, Route

RENDER_SECONDS = 30
MAX_SUBREQUESTS = 40
_PAGES_AT_ONCE = 3
_QUIET_SECONDS = 0.5
_SHELL_PATIENCE = 3
_GRACE_SECONDS = 5
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_SANDBOX_FAULT = re.compile(r"(?i)\bsandbox(ing)?\b|new namespace")
_NO_SANDBOX = (
    "its sandbox is not available here. In a container that confines it instead, set"
    f" {ENV_PREFIX}BROWSER_SANDBOX=false"
)
_CLICK_LINK = "url => [...document.links].find(link => link.href === url)?.click()"
_NEEDED_TYPES = frozenset({"document", "script", "xhr", "fetch"})


def find_chromium() -> str | None:
    """Its path, if both it and Playwright are installed."""
    if find_spec("playwright") is None:
        return None
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def uses_sandbox(is_wanted: bool) -> bool:
    """Chromium has none for root."""
    return is_wanted and not (hasattr(os, "geteuid") and os.geteuid() == 0)


class Renderer:
    """Starts the browser when the first page needs it."""

    def __init__(self, chromium: str, user_agent: str, *, sandbox: bool) -> None:
        self.failure: str | None = None
        """Why the browser did not start. It is not tried again."""
        self._sandbox = uses_sandbox(sandbox)
        self._chromium = chromium
        self._user_agent = user_agent
        self._slots = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    async def render(
        self, shell: Fetched, files: "SiteFiles", deadline: Deadline, *, route: str | None = None
    ) -> Fetched | None:
        """The page once its scripts have run; None if the browser could not do it.

        With `route`, it is the page that a click on its link to that URL shows.
        """
        from playwright.async_api import Error

        async with self._slots:
            seconds = min(RENDER_SECONDS, deadline.left)
            try:
                context = await (await self._start()).new_context(
                    user_agent=self._user_agent,
                    service_workers="block",
                    accept_downloads=False,
                    offline=True,
                )
                try:
                    async with asyncio.timeout(seconds + _GRACE_SECONDS):
                        page = await _Rendering(shell, files).run(context, seconds, route)
                finally:
                    await context.close()
            except TimeoutError:
                deadline.left -= seconds
                return None
            except (Error, AbortError):
                return None
        if route and page.url == shell.url:
            return None
        return page if len(page.body) <= MAX_BYTES and page.url.startswith("http") else None

    async def close(self) -> None:
        if self._playwright:
            await self._playwright.stop()

    async def _start(self) -> "Browser":
        from playwright.async_api import Error, async_playwright

        async with self._starting:
            if self.failure:
                raise AbortError(self.failure)
            self._playwright = self._playwright or await async_playwright().start()
            if self._browser is None or not self._browser.is_connected():
                try:
                    self._browser = await self._playwright.chromium.launch(
                        executable_path=self._chromium,
                        args=_NO_NETWORK,
                        chromium_sandbox=self._sandbox,
                    )
                except Error as error:
                    is_sandbox = self._sandbox and _SANDBOX_FAULT.search(error.message)
                    cause = _NO_SANDBOX if is_sandbox else error.message.splitlines()[0]
                    self.failure = f"{self._chromium} does not start: {cause}"
                    raise AbortError(self.failure) from None
            return self._browser


class SiteFiles:
    """Fetches the scripts and data of one site's pages, which mostly share them."""

    def __init__(self, session: HttpSession) -> None:
        self._session = session
        self._kept: dict[str, Fetched] = {}
        self._room = MAX_BYTES

    def kept(self, url: str) -> Fetched | None:
        return self._kept.get(url)

    async def get(self, url: str) -> Fetched:
        if url in self._kept:
            return self._kept[url]
        fetched = await self._session.get(url, attempts=1)
        if len(fetched.body) <= self._room:
            self._kept[url] = fetched
            self._room -= len(fetched.body)
        return fetched


class _Rendering:
    def __init__(self, shell: Fetched, files: SiteFiles) -> None:
        self._shell = shell
        self._is_served = False
        self._files = files
        self._asked = 0
        self._fetches: set[asyncio.Task[Fetched]] = set()

    async def run(self, context: "BrowserContext", seconds: float, route: str | None) -> Fetched:
        """Wait until the page has content and asks for no more, or for `seconds` at most."""
        await context.route("**/*", self._answer)
        page = await context.new_page()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await page.goto(self._shell.url, wait_until="domcontentloaded", timeout=0)
                    await self._settle(page)
                    if route:
                        await page.evaluate(_CLICK_LINK, route)
                        await self._settle(page)
            return replace(
                self._shell,
                url=page.url if route else page.url.partition("#")[0],
                headers={"content-type": "text/html; charset=utf-8"},
                body=await _html(page),
            )
        finally:
            self._asked = MAX_SUBREQUESTS
            for fetch in self._fetches:
                fetch.cancel()

    async def _settle(self, page: "Page") -> None:
        quiet = 0.0
        while quiet < _SHELL_PATIENCE and (not quiet or is_empty_shell(await _html(page))):
            asked = self._asked
            await asyncio.sleep(_QUIET_SECONDS)
            quiet = 0 if self._fetches or asked != self._asked else quiet + _QUIET_SECONDS

    async def _answer(self, route: "Route") -> None:
        from playwright.async_api import Error

        request = route.request
        fetched = None
        if not self._is_served:
            fetched, self._is_served = self._shell, True
        elif (
            request.method == "GET"
            and request.resource_type in _NEEDED_TYPES
            and self._asked < MAX_SUBREQUESTS
        ):
            self._asked += 1
            fetch = asyncio.create_task(self._files.get(request.url))
            self._fetches.add(fetch)
            await asyncio.wait([fetch])
            self._fetches.discard(fetch)
            fetched = None if fetch.cancelled() or fetch.exception() else fetch.result()
        # The page may have been closed meanwhile.
        with suppress(Error):
            if fetched is None or fetched.error:
                # A navigation that ends as "aborted" leaves the page as it is.
                await route.abort("aborted")
            else:
                names = ("content-type", "access-control-allow-origin")
                headers = {name: fetched.headers[name] for name in names if name in fetched.headers}
                await route.fulfill(status=fetched.http_status, headers=headers, body=fetched.body)


async def _html(page: "Page") -> bytes:
    return (await page.content()).encode(errors="replace")
