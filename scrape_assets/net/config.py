"""The network clients' configuration. Picklable, for worker processes."""

import ssl
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network

import httpx

from scrape_assets.core.errors import InputError, os_errors

# Python's own choice, and then the older ciphers that browsers still accept.
_CIPHERS = (
    "@SECLEVEL=2:ECDH+AESGCM:ECDH+CHACHA20:ECDH+AES:DHE+AES:RSA+AESGCM:RSA+AES"
    ":!aNULL:!aDSS:!AESCCM:!PSK:!SRP"
)
_LEGACY_SERVER_CONNECT = 0x4


@dataclass(frozen=True, slots=True, kw_only=True)
class DnsConfig:
    servers: tuple[tuple[str, int], ...] = ()
    """Address and port of each name server; none means the system's."""
    queries_per_second: float = 3000
    """The most that is ever sent. The rate that the resolver takes is found below it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class HttpConfig:
    dns: DnsConfig = DnsConfig()
    contact: str | None = None
    allow_networks: tuple[IPv4Network | IPv6Network, ...] = ()
    site_deadline: float = 60
    requests_per_second: float = 2
    proxies: tuple[str, ...] = field(default=(), repr=False)
    browser_sandbox: bool = True
    processes: int = 1
    """How many processes of the run crawl side by side."""


def tls_context() -> ssl.SSLContext:
    with os_errors(InputError, "SSL_CERT_FILE cannot be used"):
        return _as_browsers(httpx.create_ssl_context())


def reading_context() -> ssl.SSLContext:
    """For a handshake that only reads a server's certificate. No request may follow it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return _as_browsers(context)


def _as_browsers(context: ssl.SSLContext) -> ssl.SSLContext:
    context.set_ciphers(_CIPHERS)
    # Servers that do not know of secure renegotiation are read too.
    context.options |= _LEGACY_SERVER_CONNECT
    # Newer Pythons would take a fetched intermediate for a root, and refuse some real roots.
    context.verify_flags &= ~(ssl.VERIFY_X509_PARTIAL_CHAIN | ssl.VERIFY_X509_STRICT)
    return context
