"""Checks for `doctor` that a name server, a service or the browser works."""

import asyncio

import dns.asyncresolver
import dns.exception
import dns.name
import dns.nameserver
import dns.resolver
import httpx

from scrape_assets.core.errors import AbortError
from scrape_assets.net.browser import Renderer
from scrape_assets.net.client import user_agent
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.resolver import Resolver
from scrape_assets.net.service import host_of, is_loopback

_SERVICE_SECONDS = 10


async def name_server_faults(config: DnsConfig) -> dict[str, str | None]:
    """Each name server, with what is wrong with it."""
    servers = Resolver(config).servers
    faults = await asyncio.gather(*map(_fault_of, servers))
    return {f"{host} port {port}": f for (host, port), f in zip(servers, faults, strict=True)}


async def _fault_of(server: tuple[str, int]) -> str | None:
    try:
        # Every resolver knows the root's servers, and the question gives nothing away.
        await Resolver(DnsConfig(servers=(server,))).resolve(dns.name.root, "NS")
    except dns.resolver.NXDOMAIN:
        return None
    except dns.exception.Timeout:
        return "does not answer"
    except (dns.exception.DNSException, OSError):
        return "refuses or fails to resolve names"
    return None


def reach_service(url: str, contact: str | None) -> str:
    """Ask for the server's front page, which costs no quota, and return its host."""
    host = host_of(url)
    try:
        reply = httpx.head(
            httpx.URL(url).copy_with(raw_path=b"/", userinfo=b""),
            headers={"User-Agent": user_agent(contact)},
            timeout=_SERVICE_SECONDS,
            verify=httpx.create_ssl_context(),
            trust_env=not is_loopback(url),
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise AbortError(f"{host} cannot be reached: {error or type(error).__name__}") from None
    if reply.status_code in (502, 503, 504):
        raise AbortError(f"{host} answers HTTP {reply.status_code}")
    return host


class _TrialRenderer(Renderer):
    async def version(self) -> str:
        return (await self._start()).version


async def browser_version(chromium: str, *, sandbox: bool) -> str:
    """Start the browser as a crawl would, with no network."""
    renderer = _TrialRenderer(chromium, user_agent(None), sandbox=sandbox)
    try:
        return await renderer.version()
    finally:
        await renderer.close()
