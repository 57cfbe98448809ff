"""Asynchronous DNS: a resolver that finds the rate its servers take, and a cache of addresses."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network
from typing import Any

import dns.asyncresolver
import dns.exception
import dns.name
import dns.nameserver
import dns.resolver

from scrape_assets.core.errors import AbortError
from scrape_assets.core.status import SiteStatus
from scrape_assets.core.wording import Phrase
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.guard import is_allowed, literal_address
from scrape_assets.net.rate import AdaptiveRate
from scrape_assets.net.replies import FetchError

RESOLVER_FAULTS = frozenset({"dns_timeout", "dns_failure", "dns_refused"})
_SECONDS_PER_SERVER = 2
_SECONDS_AFTER_REFUSAL = 0.5
_TRIES = 2
_TRIES_UNDER_LOAD = 5
_FIRST_RATE = 50
_LOWEST_RATE = 5
_CHECK_SECONDS = 10
_CACHE_SECONDS = 300
_CACHE_NAMES = 4096
_REMEDY = "Check the connection and SCRAPE_ASSETS_DNS_SERVERS, then run again to resume"


class RefusedError(dns.exception.DNSException):
    """Every name server refused the question."""


def resolver_down(count: int, *, is_refusing: bool) -> AbortError:
    fault = "refuses our questions" if is_refusing else "seems to be down"
    return AbortError(
        f"this machine's DNS resolver {fault}: no name was found ({count} asked for), and none was"
        f" stored as failed. {_REMEDY}"
    )


def resolver_lies(count: int, *, is_private: bool) -> AbortError:
    says = "gives a private address for every name" if is_private else "says that no name exists"
    otherwise = (
        "If the sites are on your own network, set SCRAPE_ASSETS_ALLOW_NETWORKS"
        if is_private
        else f"If none of the names exists, run with {Phrase.OFFLINE}"
    )
    return AbortError(
        f"this machine's DNS resolver {says} ({count} in a row), and that was not stored."
        f" {_REMEDY}. {otherwise}"
    )


class Resolver:
    """Asks the configured name servers, or else the system's. It has no cache."""

    def __init__(self, config: DnsConfig) -> None:
        self.config = config
        self.rate = AdaptiveRate(_FIRST_RATE, floor=_LOWEST_RATE, ceiling=config.queries_per_second)

    @property
    def servers(self) -> tuple[tuple[str, int], ...]:
        return self.config.servers or tuple((str(each), 53) for each in self._client.nameservers)

    async def resolve(
        self, name: dns.name.Name, kind: str, deadline: Deadline | None = None
    ) -> list[Any]:
        """The name's records of one kind. Waiting for our turn is not charged to `deadline`."""
        lost: list[float] = []
        while True:
            await self.rate.turn(is_retry=bool(lost))
            sent_at = time.monotonic()
            try:
                async with deadline.running() if deadline else nullcontext():
                    records = await self._ask(name, kind)
            except (dns.exception.Timeout, RefusedError) as error:
                lost.append(sent_at)
                if len(lost) >= (_TRIES_UNDER_LOAD if self.rate.is_limited else _TRIES):
                    raise
                await asyncio.sleep(_SECONDS_AFTER_REFUSAL * isinstance(error, RefusedError))
                continue
            self.rate.note_answer(sent_at)
            # Only now is it plain that the name's own servers were not the silent ones.
            for each in lost:
                self.rate.note_loss(each)
            if records is None:
                raise dns.resolver.NXDOMAIN
            return records

    async def answers(self) -> bool:
        """Whether it answers at all. Every resolver knows the root, which gives nothing away."""
        with suppress(dns.exception.DNSException, OSError):
            await self._ask(dns.name.root, "NS")
            return True
        return False

    async def _ask(self, name: dns.name.Name, kind: str) -> list[Any] | None:
        """Put the question to each server until one answers. None if there is no such name."""
        try:
            answer = await self._client.resolve(name, kind, raise_on_no_answer=False)
        except dns.resolver.NXDOMAIN:
            return None
        except dns.resolver.NoNameservers as error:
            if {fault for *_, fault, _ in error.kwargs["errors"]} == {"REFUSED"}:
                raise RefusedError from None
            raise
        return list(answer.rrset or ())

    # Made on first use: an offline run must work on a machine that names no server.
    @cached_property
    def _client(self) -> dns.asyncresolver.Resolver:
        servers = self.config.servers
        try:
            client = dns.asyncresolver.Resolver(configure=not servers)
        except dns.resolver.NoResolverConfiguration:
            raise AbortError(
                "this machine names no DNS server: connect it, or set SCRAPE_ASSETS_DNS_SERVERS"
            ) from None
        if servers:
            client.nameservers = [dns.nameserver.Do53Nameserver(*each) for each in servers]
        client.timeout = _SECONDS_PER_SERVER
        client.lifetime = _SECONDS_PER_SERVER * len(client.nameservers)
        return client


class AddressCache:
    """Finds the addresses of hosts, and keeps them for a few minutes."""

    def __init__(
        self, resolver: Resolver, allowed: tuple[IPv4Network | IPv6Network, ...] = ()
    ) -> None:
        self.resolver = resolver
        self._allowed = allowed
        self._cache: OrderedDict[str, tuple[float, tuple[str, ...]]] = OrderedDict()
        self.answered_at = 0.0
        """When the resolver last answered, by `time.monotonic`."""
        self.found_at = 0.0
        """When it last gave an address that the guard allows."""
        self._last_found: str | None = None

    async def addresses(self, host: str, deadline: Deadline) -> tuple[str, ...]:
        """IPv4 addresses, or else IPv6 ones. A host that has none is a `FetchError`."""
        expires, found = self._cache.get(host, (0, ()))
        if expires < time.monotonic():
            if literal := literal_address(host):
                return (literal,)
            found = await self._ask(host, deadline)
            self._cache[host] = (time.monotonic() + _CACHE_SECONDS, found)
            if len(self._cache) > _CACHE_NAMES:
                self._cache.popitem(last=False)
        if not found:
            raise FetchError(SiteStatus.DEAD, "no_such_name", "the name has no address")
        return found

    async def finds_any(self, hosts: Iterable[str]) -> bool | None:
        """Ask again for the last name found, and for these known ones. None if there is none."""
        names = [host for host in (self._last_found, *hosts) if host and not literal_address(host)]
        before = self.found_at
        for name in dict.fromkeys(names):
            with suppress(FetchError):
                await self._ask(name, Deadline(_CHECK_SECONDS))
            if self.found_at > before:
                return True
        return False if names else None

    async def _ask(self, host: str, deadline: Deadline) -> tuple[str, ...]:
        """Ask the resolver, whatever is cached. Finding that there is no such name is an answer."""
        try:
            name = dns.name.from_text(host)
        except dns.exception.DNSException:
            return ()
        try:
            found = await self._query(name, "A", deadline) or await self._query(
                name, "AAAA", deadline
            )
        except dns.resolver.NXDOMAIN:
            found = ()
        except (dns.exception.Timeout, TimeoutError):
            reason = "the name server did not answer"
            raise FetchError(SiteStatus.TIMEOUT, "dns_timeout", reason, temporary=True) from None
        except RefusedError:
            reason = "the name server refused"
            raise FetchError(SiteStatus.HTTP_ERROR, "dns_refused", reason, temporary=True) from None
        except (dns.exception.DNSException, OSError):
            reason = "the name server failed"
            raise FetchError(SiteStatus.HTTP_ERROR, "dns_failure", reason, temporary=True) from None
        self.answered_at = time.monotonic()
        if any(is_allowed(address, self._allowed) for address in found):
            self.found_at, self._last_found = self.answered_at, host
        return found

    async def _query(self, name: dns.name.Name, kind: str, deadline: Deadline) -> tuple[str, ...]:
        return tuple(each.address for each in await self.resolver.resolve(name, kind, deadline))
