"""Telling dead sites from an outage on our side, by the crawl's own traffic alone.

A timeout or a missing name says nothing about a site unless our resolver and network worked after
it. So such a result is held back until they are seen to work, and never stored if they are not.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

import httpx

from scrape_assets.core.errors import AbortError
from scrape_assets.net.client import Client
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.dialer import host_of
from scrape_assets.net.guard import web_url
from scrape_assets.net.proxies import ProxyDownError
from scrape_assets.net.replies import FetchError
from scrape_assets.net.resolver import RESOLVER_FAULTS, resolver_down, resolver_lies

Result = TypeVar("Result")

_MANY = 20
_SEVERAL = 3
# Some lists are mostly dead, and a missing name is the quickest answer of all.
_MANY_NAMES = 200
_FEW_NAMES = 5
_HOLD_SECONDS = 1
_CHECK_SECONDS = 10


class _Watch(ABC, Generic[Result]):
    """Holds the results that one part of our side could have caused."""

    faults: frozenset[str]

    def __init__(self, client: Client, working_urls: Sequence[str]) -> None:
        self._client = client
        self._names = client.dialer.address_cache
        self._working_urls = [web_url(url) for url in working_urls]
        self._held: list[tuple[float, str, Result]] = []
        self._checked_at = 0.0

    @property
    @abstractmethod
    def _worked_at(self) -> float: ...

    @abstractmethod
    async def _still_works(self) -> bool | None:
        """Repeat what worked before. None if nothing has."""

    @abstractmethod
    async def _outage(
        self, count: int, kinds: set[str], *, has_failed_check: bool, is_last_call: bool
    ) -> AbortError | None: ...

    def hold(self, kind: str, result: Result) -> None:
        self._held.append((time.monotonic(), kind, result))

    async def cleared(self, *, is_last_call: bool) -> list[Result]:
        trusted = [result for at, _, result in self._held if at < self._worked_at]
        held = self._held = self._held[len(trusted) :]
        if not held or (trusted and not is_last_call):
            return trusted
        is_overdue = time.monotonic() - max(held[0][0], self._checked_at) > _HOLD_SECONDS
        if not (is_overdue or is_last_call):
            return trusted
        count, kinds = len(held), {kind for _, kind, _ in held}
        works = await self._still_works()
        self._checked_at = time.monotonic()
        if not works:
            if outage := await self._outage(
                count, kinds, has_failed_check=works is False, is_last_call=is_last_call
            ):
                raise outage
            if not is_last_call:
                return trusted
        settled, self._held = self._held[:count], self._held[count:]
        return trusted + [result for _, _, result in settled]


class _NetworkWatch(_Watch[Result]):
    faults = frozenset({"timeout", "no_connection", "unreachable"})

    @property
    def _worked_at(self) -> float:
        return self._client.dialer.reached_at

    async def _still_works(self) -> bool | None:
        dialer = self._client.dialer
        if (url := dialer.last_reached or next(iter(self._working_urls), None)) is None:
            return None
        try:
            proxy = await self._client.proxies.pick(host_of(url))
            await dialer.probe_connection(url, proxy, Deadline(_CHECK_SECONDS))
        except FetchError as error:
            return error.kind not in self.faults | RESOLVER_FAULTS
        except (TimeoutError, ProxyDownError, httpx.TransportError):
            return False
        return True

    async def _outage(
        self, count: int, kinds: set[str], *, has_failed_check: bool, is_last_call: bool
    ) -> AbortError | None:
        is_telling = is_last_call and (has_failed_check or kinds == {"unreachable"})
        if count < (_SEVERAL if is_telling else _MANY):
            return None
        return AbortError(
            f"this machine's network seems to be down: {count} sites in a row gave no answer, and"
            " were not stored as failed. Check the connection, then run again to resume"
        )


class _ResolverWatch(_Watch[Result]):
    faults = RESOLVER_FAULTS

    @property
    def _worked_at(self) -> float:
        return self._names.answered_at

    async def _still_works(self) -> bool | None:
        before = self._worked_at
        works = await self._names.finds_any(map(host_of, self._working_urls))
        # "No such name" is an answer too.
        return self._worked_at > before or works

    async def _outage(
        self, count: int, kinds: set[str], *, has_failed_check: bool, is_last_call: bool
    ) -> AbortError | None:
        is_telling = is_last_call and (has_failed_check or kinds == {"dns_timeout"})
        is_refusing = kinds == {"dns_refused"}
        is_down = count >= (_SEVERAL if is_telling else _MANY) or (
            is_last_call and (is_refusing or not await self._names.resolver.answers())
        )
        return resolver_down(count, is_refusing=is_refusing) if is_down else None


class _NameWatch(_Watch[Result]):
    faults = frozenset({"no_such_name", "private_name"})

    @property
    def _worked_at(self) -> float:
        return self._names.found_at

    async def _still_works(self) -> bool | None:
        return await self._names.finds_any(map(host_of, self._working_urls))

    async def _outage(
        self, count: int, kinds: set[str], *, has_failed_check: bool, is_last_call: bool
    ) -> AbortError | None:
        fewest = _SEVERAL if has_failed_check else _FEW_NAMES
        if count < (fewest if is_last_call else _MANY_NAMES):
            return None
        return resolver_lies(count, is_private="private_name" in kinds)


class OutageWatch(Generic[Result]):
    """`working_urls` are listed sites that answered in an earlier run."""

    def __init__(self, client: Client, working_urls: Sequence[str]) -> None:
        self._watches: list[_Watch[Result]] = [
            watch(client, working_urls) for watch in (_ResolverWatch, _NameWatch, _NetworkWatch)
        ]

    def holds(self, kind: str, result: Result) -> bool:
        """Hold the result, if a fault of this kind may be ours."""
        for watch in self._watches:
            if kind in watch.faults:
                watch.hold(kind, result)
                return True
        return False

    async def cleared(self, *, is_last_call: bool = False) -> list[Result]:
        """The held results that can now be trusted. Raises `AbortError` in an outage."""
        return [
            result
            for watch in self._watches
            for result in await watch.cleared(is_last_call=is_last_call)
        ]
