"""What a listed URL points at: which site, whose domain, and whether it is the business's own.

Nothing here raises on a malformed URL: it has an empty site and no domain.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import idna

from scrape_assets.core.shared_hosts import (
    PATH_HOSTS,
    SHORTENERS,
    SITE_BUILDERS,
    SOCIAL_BRANDS,
    SOCIAL_HOSTS,
)

if TYPE_CHECKING:
    from tldextract import TLDExtract

# urlsplit is several times slower, and raises on text that scraped pages do hold.
_URL = re.compile(
    r"\s*(?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//)?+(?:[^/?#\\]*@)?"
    r"(\[[0-9A-Fa-f:.]+\]|[^/?#:\\\s\[\]]*)(?::([0-9]{0,5}))?(/[^?#]*)?(?:[?#\\]|\s*$)"
)
_BRAND = re.compile(r"([^.]+)\.(?:com|(?:com?\.)?[a-z]{2})$")
_TENANT_SEGMENTS = {**PATH_HOSTS, **dict.fromkeys(SHORTENERS, 1)}
_LONGEST_HOST = 254


@cache
def _suffix_list() -> "TLDExtract":
    import tldextract

    # The packaged list: tldextract would otherwise download one.
    return tldextract.TLDExtract(
        suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
    )


def top_level_domains() -> frozenset[str]:
    return frozenset(suffix.rpartition(".")[2] for suffix in _suffix_list().tlds)


@lru_cache(maxsize=64)
def _parts(url: str) -> tuple[str, int | None, str]:
    match = _URL.match(url)
    if not match or len(match[1]) > _LONGEST_HOST:
        return "", None, ""
    host, port, path = match.groups()
    return host.lower().strip("[]").rstrip("."), int(port) if port else None, path or ""


def ascii_host(host: str) -> str:
    """`host` as DNS spells it: `Straße.example` gives `xn--strae-oqa.example`.

    A label that IDNA forbids is only put in lower case.
    """
    return host.lower() if host.isascii() else ".".join(map(_ascii_label, host.split(".")))


@lru_cache(maxsize=4096)
def _ascii_label(label: str) -> str:
    try:
        return idna.encode(label, uts46=True).decode()
    except UnicodeError:
        return label.lower()


def unicode_host(host: str) -> str:
    """`host` with its `xn--` labels as people read them."""
    try:
        return idna.decode(host) if "xn--" in host else host
    except UnicodeError:
        return host


def listed_host(host: str, hosts: Collection[str]) -> str | None:
    """The longest entry of `hosts` that `host` is, or is under."""
    while "." in host:
        if host in hosts:
            return host
        host = host.partition(".")[2]
    return None


@lru_cache(maxsize=65_536)
def registered_domain(host: str) -> str:
    """The part of `host` that one owner holds: `shop.acme.co.uk` gives `acme.co.uk`."""
    host = host.lower().rstrip(".")
    builder = listed_host(host, SITE_BUILDERS)
    if builder:
        return ".".join(host.removeprefix("www.").split(".")[-builder.count(".") - 2 :])
    parts = _suffix_list()(host)
    if parts.ipv4 or ":" in host:
        return host
    return parts.top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


def _tenant_path(host: str, path: str) -> str:
    """The start of `path` that tells one business from another on a shared host."""
    platform = listed_host(host, _TENANT_SEGMENTS)
    if not platform and not path.startswith(("/~", "/%7E", "/%7e")):
        return ""
    segments = [segment for segment in path.split("/") if segment]
    count = _TENANT_SEGMENTS[platform] if platform else 1
    if platform == "sites.google.com" and segments[:1] == ["a"]:
        count += 1
    tenant = "".join(f"/{segment}" for segment in segments[:count])
    return tenant if platform in SHORTENERS else tenant.lower().replace("%7e", "~")


def site_of(url: str) -> str:
    """The key shared by the pages of one site.

    It is the host without `www.`, with any unusual port and, where a platform tells its tenants
    apart by path, that much of the path: `sites.google.com/view/acme`.
    """
    host, port, path = _parts(url)
    host = host.removeprefix("www.")
    if not host:
        return ""
    authority = f"[{host}]" if ":" in host else host
    if port not in (None, 80, 443):
        authority = f"{authority}:{port}"
    return authority + _tenant_path(host, path)


def is_social(url: str, social_hosts: Collection[str] = ()) -> bool:
    """Whether `url` is on a social network or in a directory, whose contacts are not the lead's.

    `social_hosts` are a campaign's additions to the built-in list.
    """
    host = _parts(url)[0]
    if listed_host(host, SOCIAL_HOSTS) or (social_hosts and listed_host(host, social_hosts)):
        return True
    labels = host.split(".")
    if SOCIAL_BRANDS.isdisjoint(labels) or listed_host(host, PATH_HOSTS):
        return False
    endings = (_BRAND.match(".".join(labels[-count:])) for count in (2, 3))
    return any(ending and ending[1] in SOCIAL_BRANDS for ending in endings)


def company_domain(url: str) -> str | None:
    """The domain that identifies the business, or None on a host that many businesses share."""
    host, _, path = _parts(url)
    if not host or is_social(url):
        return None
    domain = registered_domain(host)
    if listed_host(host, SITE_BUILDERS):
        return None if domain in SITE_BUILDERS else domain
    return None if listed_host(host, _TENANT_SEGMENTS) or _tenant_path(host, path) else domain
