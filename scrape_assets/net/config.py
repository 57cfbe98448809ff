"""The network clients' configuration. Picklable, for worker processes."""

import ssl
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network

import httpx

from scrape_assets.core.errors import InputError, os_errors


@dataclass(frozen=True, slots=True, kw_only=True)
class DnsConfig:
    servers: tuple[tuple[str, int], ...] = ()
    """Address and port of each name server; none means the system's."""
    queries_per_second: float = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class HttpConfig:
    dns: DnsConfig = DnsConfig()
    contact: str | None = None
    allow_networks: tuple[IPv4Network | IPv6Network, ...] = ()
    site_deadline: float = 60
    requests_per_second: float = 2
    proxies: tuple[str, ...] = field(default=(), repr=False)


def tls_context() -> ssl.SSLContext:
    with os_errors(InputError, "SSL_CERT_FILE cannot be used"):
        return httpx.create_ssl_context()
