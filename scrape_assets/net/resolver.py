"""Asynchronous DNS: a rate-limited resolver, and a cache of addresses."""

import asyncio
import time
from collections import OrderedDict
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import dns.asyncresolver
import dns.exception
import dns.name
import dns.nameserver
import dns.resolver

from scrape_assets.core.errors import AbortError
from scrape_assets.core.status import SiteStatus
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.guard import literal_address
from scrape_assets.net.replies import FetchError

_SECONDS_PER_SERVER = 2
_SECONDS_PER_QUERY = 4
_CACHE_SECONDS = 300
_CACHE_NAMES = 4096


class Resolver:
    """Asks the configured name servers, or else the system's, at an even rate. It has no cache."""

    def __init__(self, config: DnsConfig) -> None:
        self.config = config
        self._next_query = 0.0

    @property
    def servers(self) -> tuple[tuple[str, int], ...]:
        return self.config.servers or tuple((str(each), 53) for each in self._client.nameservers)

    async def resolve(
        self, name: dns.name.Name, kind: str, deadline: Deadline | None = None
    ) -> list[Any]:
        """The name's records of one kind. Waiting for our turn is not charged to `deadline`."""
        now = time.monotonic()
        turn = max(now, self._next_query)
        self._next_query = turn + 1 / self.config.queries_per_second
        if turn > now:
            await asyncio.sleep(turn - now)
        async with deadline.running() if deadline else nullcontext():
            answer = await self._client.resolve(name, kind, raise_on_no_answer=False)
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
        client.lifetime = _SECONDS_PER_QUERY
        return client


class AddressCache:
    """Finds the addresses of hosts, and keeps them for a few minutes."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._cache: OrderedDict[str, tuple[float, tuple[str, ...]]] = OrderedDict()
        self.answered_at = 0.0
        """When the resolver last showed that it works, by `time.monotonic`."""
        self.last_answered: str | None = None

    async def addresses(self, host: str, deadline: Deadline) -> tuple[str, ...]:
        """IPv4 addresses, or else IPv6 ones. A host that has none is a `FetchError`."""
        expires, found = self._cache.get(host, (0, ()))
        if expires < time.monotonic():
            if literal := literal_address(host):
                return (literal,)
            found = await self.ask(host, deadline)
            self._cache[host] = (time.monotonic() + _CACHE_SECONDS, found)
            if len(self._cache) > _CACHE_NAMES:
                self._cache.popitem(last=False)
        if not found:
            raise FetchError(SiteStatus.DEAD, "no_such_name", "the name has no address")
        return found

    async def ask(self, host: str, deadline: Deadline) -> tuple[str, ...]:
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
        except (dns.exception.DNSException, OSError):
            reason = "the name server failed"
            raise FetchError(SiteStatus.HTTP_ERROR, "dns_failure", reason, temporary=True) from None
        self.answered_at, self.last_answered = time.monotonic(), host
        return found

    async def _query(self, name: dns.name.Name, kind: str, deadline: Deadline) -> tuple[str, ...]:
        return tuple(each.address for each in await self._resolver.resolve(name, kind, deadline))
