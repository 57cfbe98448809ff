"""Outbound HTTP proxies. A site keeps its proxy, so none is used to get round a block."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Sequence
from hashlib import blake2b

import httpx

from scrape_assets.core.errors import AbortError, InputError

_CHECK_SECONDS = 5
_RECHECK_AFTER = 30
_PAUSES_BEFORE_GIVING_UP = (1, 2)


class ProxyDownError(Exception):
    """The proxy itself failed, which says nothing about the site."""


class Proxy:
    def __init__(self, text: str) -> None:
        try:
            url = httpx.URL(text if "://" in text else f"http://{text}")
            is_usable = url.scheme == "http" and bool(url.host) and 0 < (url.port or 80) < 65_536
        except (httpx.InvalidURL, ValueError):
            is_usable = False
        if not is_usable:
            raise InputError(
                "SCRAPE_ASSETS_PROXIES: write each as http://[user:password@]host:port"
            )
        self.host, self.port = url.host, url.port or 80
        token = b64encode(f"{url.username}:{url.password}".encode()).decode()
        self.headers = {"Proxy-Authorization": f"Basic {token}"} if url.userinfo else {}
        self.fault: str | None = None
        self._is_rejected = False
        self._checked_at = -float("inf")
        self._checking = asyncio.Lock()

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def unreachable(self) -> ProxyDownError:
        self.fault, self._checked_at = "cannot be reached", time.monotonic()
        return ProxyDownError()

    def rejected(self) -> ProxyDownError:
        self.fault, self._is_rejected = "refuses the credentials", True
        return ProxyDownError()

    async def is_healthy(self, *, checked_within: float) -> bool:
        async with self._checking:
            if not self._is_rejected and time.monotonic() - self._checked_at > checked_within:
                await self._check()
        return self.fault is None

    async def _check(self) -> None:
        try:
            async with asyncio.timeout(_CHECK_SECONDS):
                _, writer = await asyncio.open_connection(self.host, self.port)
        except OSError:
            self.unreachable()
        else:
            writer.close()
            self.fault, self._checked_at = None, time.monotonic()


class ProxyPool:
    def __init__(self, urls: Sequence[str]) -> None:
        self._proxies = [Proxy(url) for url in urls]

    async def pick(self, site: str) -> Proxy | None:
        """The site's proxy: the same in every process and run, for as long as it is healthy."""
        if not self._proxies:
            return None
        ranked = sorted(self._proxies, key=lambda each: blake2b(f"{site} {each}".encode()).digest())
        for pause in (0, *_PAUSES_BEFORE_GIVING_UP):
            await asyncio.sleep(pause)
            for proxy in ranked:
                if await proxy.is_healthy(checked_within=pause / 2 or _RECHECK_AFTER):
                    return proxy
        faults = "; ".join(f"{proxy} {proxy.fault}" for proxy in self._proxies)
        raise AbortError(f"no proxy works ({faults}): check SCRAPE_ASSETS_PROXIES")
