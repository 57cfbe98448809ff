"""What DNS says about a mail domain: where its mail goes, and whether a blocklist names it."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Network, ip_network
from typing import Any

import dns.exception
import dns.name
import dns.resolver

from scrape_assets.net.guard import is_allowed
from scrape_assets.net.resolver import AddressCache, RefusedError, Resolver
from scrape_assets.pipeline.validation.verdicts import MailEvidence, Verdict

# After so many silences in a row, the resolver is down, and asking on would take hours.
_MOST_TIMEOUTS = 300
# These stand for public addresses in examples, and no network uses them as its own.
_EXAMPLES = tuple(
    map(ip_network, ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32"))
)
_LISTINGS = IPv4Network("127.0.0.0/16")
_BLOCKLIST_ERRORS = (IPv4Address("127.0.0.1"), IPv4Address("127.0.1.255"))
_ABUSED_BUT_LEGITIMATE = (IPv4Address("127.0.1.100"), IPv4Address("127.0.1.199"))


class _NoReplyError(Exception):
    def __init__(self, evidence: MailEvidence) -> None:
        self.evidence = evidence


class MailDns:
    """A failed query is a verdict of `unknown`, never an error."""

    def __init__(self, resolver: Resolver, allowed: Sequence[IPv4Network | IPv6Network]) -> None:
        self.resolver = resolver
        self.was_refused = False
        self._allowed = (*allowed, *_EXAMPLES)
        self._timeouts = 0

    async def mail_route(self, domain: str) -> Verdict:
        try:
            if exchanges := await self._ask(domain, "MX"):
                return _explicit_route(exchanges)
            # RFC 5321: with no MX record, mail goes to the domain's own address.
            found = await self._ask(domain, "A") or await self._ask(domain, "AAAA")
            if any(is_allowed(each.address, self._allowed) for each in found):
                return Verdict(MailEvidence.IMPLICIT_MX, (domain,))
        except dns.resolver.NXDOMAIN:
            return Verdict(MailEvidence.NO_SUCH_DOMAIN)
        except _NoReplyError as error:
            return Verdict(error.evidence)
        return Verdict(MailEvidence.NO_MAIL_SERVER)

    async def finds_any(self, mail_domains: Sequence[str], hosts: Sequence[str]) -> bool:
        """Whether the resolver still knows one of these names, which it knew before."""
        self._timeouts = 0
        for domain in mail_domains:
            with suppress(dns.resolver.NXDOMAIN, _NoReplyError):
                if await self._ask(domain, "MX"):
                    return True
        return bool(await AddressCache(self.resolver, self._allowed).finds_any(hosts))

    async def blocklisting(self, domain: str, zone: str) -> Verdict:
        """Lists answer a refused query with an address too; that must not pass for a listing."""
        try:
            codes = [IPv4Address(each.address) for each in await self._ask(f"{domain}.{zone}", "A")]
        except dns.resolver.NXDOMAIN:
            codes = []
        except _NoReplyError as error:
            return Verdict(error.evidence)
        if any(code not in _LISTINGS or code in _BLOCKLIST_ERRORS for code in codes):
            return Verdict(MailEvidence.DNS_FAILURE)
        first, last = _ABUSED_BUT_LEGITIMATE
        is_listed = any(not first <= code <= last for code in codes)
        return Verdict(MailEvidence.BLOCKLISTED if is_listed else MailEvidence.NOT_BLOCKLISTED)

    async def _ask(self, name: str, kind: str) -> list[Any]:
        if self._timeouts >= _MOST_TIMEOUTS:
            raise _NoReplyError(MailEvidence.DNS_TIMEOUT)
        try:
            records = await self.resolver.resolve(dns.name.from_text(name), kind)
        except dns.resolver.NXDOMAIN:
            self._timeouts = 0
            raise
        except dns.exception.Timeout:
            self._timeouts += 1
            raise _NoReplyError(MailEvidence.DNS_TIMEOUT) from None
        except (dns.exception.DNSException, OSError) as error:
            self.was_refused |= isinstance(error, RefusedError)
            raise _NoReplyError(MailEvidence.DNS_FAILURE) from None
        self._timeouts = 0
        return records


def _explicit_route(exchanges: list[Any]) -> Verdict:
    ranked = sorted((each.preference, each.exchange.to_text().lower()) for each in exchanges)
    hosts = tuple(host.rstrip(".") for _, host in ranked if host not in (".", "localhost."))
    return Verdict(MailEvidence.MX, hosts) if hosts else Verdict(MailEvidence.NULL_MX)
