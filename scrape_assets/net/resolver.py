"""Asynchronous DNS: the configured resolver, and a cached, rate-limited address look-up."""

import asyncio
import time
from collections import OrderedDict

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


def build_resolver(config: DnsConfig) -> dns.asyncresolver.Resolver:
    """A resolver that asks the configured name servers, or else the system's. It has no cache."""
    try:
        resolver = dns.asyncresolver.Resolver(configure=not config.servers)
    except dns.resolver.NoResolverConfiguration:
        raise AbortError(
            "this machine names no DNS server: connect it, or set SCRAPE_ASSETS_DNS_SERVERS"
        ) from None
    if config.servers:
        resolver.nameservers = [dns.nameserver.Do53Nameserver(*each) for each in config.servers]
    resolver.timeout = _SECONDS_PER_SERVER
    resolver.lifetime = _SECONDS_PER_QUERY
    return resolver


class QueryPace:
    """Spaces queries evenly, at the configured rate."""

    def __init__(self, config: DnsConfig) -> None:
        self._interval = 1 / config.queries_per_second
        self._next_query = 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        turn = max(now, self._next_query)
        self._next_query = turn + self._interval
        if turn > now:
            await asyncio.sleep(turn - now)


class AddressCache:
    """Finds the addresses of hosts, within the configured rate of queries."""

    def __init__(self, config: DnsConfig) -> None:
        self._resolver = build_resolver(config)
        self._pace = QueryPace(config)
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
        await self._pace.wait()
        async with deadline.running():
            answer = await self._resolver.resolve(name, kind, raise_on_no_answer=False)
        return tuple(record.address for record in answer.rrset or ())
