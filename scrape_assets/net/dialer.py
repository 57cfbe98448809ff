"""Opening connections, only ever to an address that the guard has passed."""

import asyncio
import errno
import ssl
import time
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING

import httpx

from scrape_assets.core.errors import AbortError
from scrape_assets.core.status import SiteStatus
from scrape_assets.net.config import HttpConfig, reading_context, tls_context
from scrape_assets.net.connection import Connection
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.guard import is_allowed, literal_address
from scrape_assets.net.proxies import Proxy
from scrape_assets.net.replies import FetchError
from scrape_assets.net.resolver import AddressCache, Resolver

if TYPE_CHECKING:
    from scrape_assets.net.certificates import Issuers

_CONNECT_SECONDS = 10
# OpenSSL's codes for a chain that stops short of a root.
_ISSUER_MISSING = (2, 20, 21)
_OUT_OF_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


def host_of(url: httpx.URL) -> str:
    """The host as DNS and TLS spell it."""
    return url.raw_host.decode()


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


class Dialer:
    def __init__(self, config: HttpConfig) -> None:
        self._allowed = config.allow_networks
        self.address_cache = AddressCache(Resolver(config.dns), config.allow_networks)
        self.reached_at = 0.0
        """When a site's machine last answered, if only to refuse, by `time.monotonic`."""
        self.last_reached: httpx.URL | None = None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return tls_context()

    @cached_property
    def _issuers(self) -> "Issuers":
        from scrape_assets.net.certificates import Issuers

        return Issuers(self._tls)

    async def addresses(self, url: httpx.URL, deadline: Deadline) -> list[str]:
        found = await self.address_cache.addresses(host_of(url), deadline)
        if allowed := [address for address in found if is_allowed(address, self._allowed)]:
            return allowed
        reason = f"{found[0]} is not a public address"
        kind = "unsafe_address" if literal_address(host_of(url)) else "private_name"
        raise FetchError(SiteStatus.UNSAFE_ADDRESS, kind, reason)

    async def connect(
        self, url: httpx.URL, address: str, proxy: Proxy | None, deadline: Deadline
    ) -> Connection:
        """A connection for `url` to `address`, which must come from `addresses`."""
        tls = self._tls if url.scheme == "https" else None
        return await self._connect(url, address, proxy, deadline, tls)

    async def complete_chain(
        self,
        url: httpx.URL,
        proxy: Proxy | None,
        deadline: Deadline,
        download: Callable[[str], Awaitable[bytes]],
    ) -> bool:
        """Fetch the intermediates that a site's certificate lacks, and say whether that helped.

        Python shows no certificate that it refuses, so it is read in a handshake of its own. That
        connection carries nothing; the one that follows is verified in full.
        """
        address = (await self.addresses(url, deadline))[0]
        connection = await self._connect(url, address, proxy, deadline, reading_context())
        certificate = connection.transport.get_extra_info("ssl_object").getpeercert(True)
        connection.close()
        return await self._issuers.complete(host_of(url).rstrip("."), certificate, download)

    async def _connect(
        self,
        url: httpx.URL,
        address: str,
        proxy: Proxy | None,
        deadline: Deadline,
        tls: ssl.SSLContext | None,
    ) -> Connection:
        if proxy:
            connection = await self._reach_proxy(proxy)
        else:
            connection = await self._reach_site(url, address, deadline)
        try:
            if tls:
                async with deadline.running(_CONNECT_SECONDS):
                    if proxy:
                        await _tunnel(connection, proxy, address, port_of(url))
                    await _secure(connection, host_of(url), tls)
        except BaseException:
            connection.close()
            raise
        return connection

    async def probe_connection(
        self, url: httpx.URL, proxy: Proxy | None, deadline: Deadline
    ) -> None:
        """Connect and hang up, to learn whether the way to a site is open."""
        address = (await self.addresses(url, deadline))[0]
        if proxy:
            (await self.connect(url, address, proxy, deadline)).close()
        else:
            (await self._reach_site(url, address, deadline)).close()

    def note_answer(self, url: httpx.URL) -> None:
        self.reached_at, self.last_reached = time.monotonic(), url

    async def _reach_proxy(self, proxy: Proxy) -> Connection:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                return await _open(proxy.host, proxy.port)
        except OSError:
            raise proxy.unreachable() from None

    async def _reach_site(self, url: httpx.URL, address: str, deadline: Deadline) -> Connection:
        try:
            async with deadline.running(_CONNECT_SECONDS):
                connection = await _open(address, port_of(url))
        except TimeoutError:
            reason = "no answer to the connection"
            raise FetchError(SiteStatus.TIMEOUT, "no_connection", reason, temporary=True) from None
        except ConnectionError:
            self.note_answer(url)
            raise FetchError(
                SiteStatus.DEAD, "refused", "nothing listens", temporary=True
            ) from None
        except OSError as error:
            if error.errno in _OUT_OF_RESOURCES:
                raise AbortError(f"cannot open a connection: {error.strerror}") from None
            reason = "no route to its address"
            raise FetchError(SiteStatus.DEAD, "unreachable", reason, temporary=True) from None
        self.note_answer(url)
        return connection


async def _secure(connection: Connection, host: str, tls: ssl.SSLContext) -> None:
    try:
        transport = await asyncio.get_running_loop().start_tls(
            connection.transport, connection, tls, server_hostname=host.rstrip(".")
        )
    except ssl.SSLCertVerificationError as error:
        kind = "tls_issuer" if error.verify_code in _ISSUER_MISSING else "tls"
        reason = f"bad certificate: {error.verify_message}"
        raise FetchError(SiteStatus.HTTP_ERROR, kind, reason) from None
    except (OSError, ValueError) as error:
        # A dropped connection may pass; a disagreement about the protocol will not.
        raise FetchError(
            SiteStatus.HTTP_ERROR,
            "tls",
            "the TLS handshake failed",
            temporary=isinstance(error, ConnectionError),
        ) from None
    if transport is None:
        raise httpx.ReadError("the connection closed early")
    connection.transport = transport


async def _open(address: str, port: int) -> Connection:
    _, connection = await asyncio.get_running_loop().create_connection(Connection, address, port)
    return connection


async def _tunnel(connection: Connection, proxy: Proxy, address: str, port: int) -> None:
    target = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
    request = httpx.Request(
        "CONNECT", f"http://{target}", headers=proxy.headers, extensions={"target": target.encode()}
    )
    code = (await connection.handle_async_request(request)).status_code
    connection.forget_reply()
    if code == 407:
        raise proxy.rejected()
    if code != 200:
        reason = f"the proxy could not reach it (HTTP {code})"
        raise FetchError(SiteStatus.DEAD, "unreachable", reason, temporary=True)
