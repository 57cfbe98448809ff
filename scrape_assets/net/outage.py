"""Telling dead sites from an outage on our side, by the crawl's own traffic alone.

A timeout says nothing about a site unless our resolver and network worked after it. So such a
result is held back until they are seen to work, and never stored if they are not.
"""

import time
from typing import Generic, TypeVar

import httpx

from scrape_assets.core.errors import AbortError
from scrape_assets.net.client import Client
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.dialer import host_of
from scrape_assets.net.guard import literal_address, web_url
from scrape_assets.net.proxies import ProxyDownError
from scrape_assets.net.replies import FetchError

Result = TypeVar("Result")

_RESOLVER_FAULTS = frozenset({"dns_timeout", "dns_failure"})
SILENT_FAULTS = _RESOLVER_FAULTS | {"timeout", "no_connection", "unreachable"}
# Faults that a working set-up all but never gives for every site, however short the list.
_OUTAGE_FAULTS = frozenset({"dns_timeout", "unreachable"})
_MANY = 20
_SEVERAL = 3
_HOLD_SECONDS = 1
_CHECK_SECONDS = 10


class OutageWatch(Generic[Result]):
    """`last_working_url` is a listed site that answered in an earlier run, if any did."""

    def __init__(self, client: Client, last_working_url: str | None) -> None:
        self._client = client
        self._last_working_url = last_working_url
        self._held: list[tuple[float, str, Result]] = []
        self._checked_at = 0.0

    def hold(self, kind: str, result: Result) -> None:
        self._held.append((time.monotonic(), kind, result))

    async def cleared(self, *, is_last_call: bool = False) -> list[Result]:
        """The held results that can now be trusted. Raises `AbortError` in an outage."""
        dialer = self._client.dialer
        trusted, held = [], []
        for at, kind, result in self._held:
            worked_at = (
                dialer.address_cache.answered_at if kind in _RESOLVER_FAULTS else dialer.reached_at
            )
            if worked_at > at:
                trusted.append(result)
            else:
                held.append((at, kind, result))
        self._held = held
        if not held or (trusted and not is_last_call):
            return trusted
        is_overdue = time.monotonic() - max(held[0][0], self._checked_at) > _HOLD_SECONDS
        if not (is_overdue or is_last_call):
            return trusted
        count, kinds = len(held), {kind for _, kind, _ in held}
        works = await self._still_works(kinds)
        self._checked_at = time.monotonic()
        if not works:
            suggests_outage = works is False or kinds <= _OUTAGE_FAULTS
            if count >= _MANY or (is_last_call and suggests_outage and count >= _SEVERAL):
                raise _outage(count, kinds)
            if not is_last_call:
                return trusted
        settled, self._held = self._held[:count], self._held[count:]
        return trusted + [result for _, _, result in settled]

    async def _still_works(self, kinds: set[str]) -> bool | None:
        """Repeat a look-up and a connection that worked before. None if none has."""
        dialer = self._client.dialer
        url = dialer.last_reached or (
            web_url(self._last_working_url) if self._last_working_url else None
        )
        name = host_of(url) if url else None
        if name is None or literal_address(name):
            name = dialer.address_cache.last_answered
        needs_resolver = bool(kinds & _RESOLVER_FAULTS)
        if (needs_resolver and name is None) or (url is None and not kinds <= _RESOLVER_FAULTS):
            return None
        deadline = Deadline(_CHECK_SECONDS)
        try:
            if name and needs_resolver:
                await dialer.address_cache.ask(name, deadline)
            if url:
                await dialer.probe_connection(
                    url, await self._client.proxies.pick(host_of(url)), deadline
                )
        except FetchError as error:
            return error.kind not in SILENT_FAULTS
        except (TimeoutError, ProxyDownError, httpx.TransportError):
            return False
        return True


def _outage(count: int, kinds: set[str]) -> AbortError:
    if kinds <= _RESOLVER_FAULTS:
        what, remedy = "DNS resolver", "the connection and SCRAPE_ASSETS_DNS_SERVERS"
    else:
        what, remedy = "network", "the connection"
    return AbortError(
        f"this machine's {what} seems to be down: {count} sites in a row gave no answer, and were"
        f" not stored as failed. Check {remedy}, then run again to resume"
    )
