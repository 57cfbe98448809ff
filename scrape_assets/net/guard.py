"""Which addresses an untrusted URL may lead to."""

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import httpx

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.replies import FetchError

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST_V6 = ip_network("2000::/3")
# Not public, although some Python versions say so. The last is a cloud's own host service.
_RESERVED = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")))


def is_allowed(address: str, allowed: Iterable[IPv4Network | IPv6Network] = ()) -> bool:
    """Whether `address` is public, or in one of the `allowed` networks."""
    ip, is_public = _classify(address)
    return is_public or any(ip in network for network in allowed)


@lru_cache(maxsize=1024)
def _classify(address: str) -> tuple[IPv4Address | IPv6Address, bool]:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # An IPv4 address wrapped in an IPv6 one is judged as what it reaches.
        wrapped = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if wrapped is None:
            return ip, ip.is_global and ip in _GLOBAL_UNICAST_V6
        ip = wrapped
    return ip, ip.is_global and not ip.is_multicast and not any(ip in net for net in _RESERVED)


def literal_address(host: str) -> str | None:
    """The address that `host` spells without DNS, old spellings such as `0x7f.1` included."""
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return "127.0.0.1"
    try:
        return str(IPv6Address(host)) if ":" in host else socket.inet_ntoa(socket.inet_aton(host))
    except (OSError, ValueError):
        return None


def web_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Parse a URL that may be asked for: http or https, less any credentials and fragment."""
    try:
        text = text.strip().partition("#")[0]
        url = base.join(text) if base else httpx.URL(text)
        is_complete = bool(url.host) and 0 < (url.port or 80) < 65_536
    except (httpx.InvalidURL, ValueError):
        raise FetchError(SiteStatus.HTTP_ERROR, "bad_url", "a malformed URL") from None
    if url.scheme not in ("http", "https"):
        raise FetchError(SiteStatus.UNSAFE_ADDRESS, "unsafe_address", "not an http or https URL")
    if not is_complete:
        raise FetchError(SiteStatus.HTTP_ERROR, "bad_url", "a malformed URL")
    return url.copy_with(userinfo=b"") if url.userinfo else url
