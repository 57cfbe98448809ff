"""The crawler's HTTP client: the rate limits, DNS cache, proxies and counters of one process."""

from collections import OrderedDict, deque
from collections.abc import Callable
from importlib.metadata import version
from weakref import WeakValueDictionary

import httpx

from scrape_assets.net.addresses import Address
from scrape_assets.net.backlog import Backlog
from scrape_assets.net.bodies import ACCEPT_ENCODING
from scrape_assets.net.config import HttpConfig
from scrape_assets.net.dialer import Dialer
from scrape_assets.net.pacing import Host, PaceStore, pace_key
from scrape_assets.net.proxies import ProxyPool
from scrape_assets.net.robots import PRODUCT_TOKEN, RobotsCache
from scrape_assets.net.traffic import Traffic

_HOSTS_KEPT_AFTER_USE = 1024
_ADDRESSES_KEPT = 2048
_ISSUERS_KEPT = 256


def user_agent(contact: str | None) -> str:
    product = f"{PRODUCT_TOKEN}/{version('scrape-assets')}"
    return f"{product} (+{contact})" if contact else product


class Client:
    """Make one for each event loop, and an `HttpSession` on it for each site."""

    def __init__(self, config: HttpConfig, pace: PaceStore, *, per_address: int) -> None:
        self.config = config
        self.headers = {
            "user-agent": user_agent(config.contact),
            "accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "accept-encoding": ACCEPT_ENCODING,
        }
        self.dialer = Dialer(config)
        self.proxies = ProxyPool(config.proxies)
        self.robots = RobotsCache()
        self.issuers: dict[str, bytes] = {}
        """Downloaded intermediate certificates, by URL."""
        self.traffic = Traffic()
        self.backlog = Backlog()
        self.on_page: Callable[[float], None] = lambda seconds: None
        """Is told how long each page took, from connecting to its end."""
        self._pace = pace
        self._per_address = per_address
        self._hosts: WeakValueDictionary[str, Host] = WeakValueDictionary()
        self._recent_hosts: deque[Host] = deque(maxlen=_HOSTS_KEPT_AFTER_USE)
        self._addresses: OrderedDict[str, Address] = OrderedDict()

    def host(self, url: httpx.URL) -> Host:
        key = pace_key(url)
        host = self._hosts.get(key)
        if host is None:
            host = self._hosts[key] = Host(key, self._pace, 1 / self.config.requests_per_second)
            self._recent_hosts.append(host)
        return host

    def keep_issuer(self, url: str, certificate: bytes) -> None:
        if len(self.issuers) >= _ISSUERS_KEPT:
            self.issuers.clear()
        self.issuers[url] = certificate

    async def address(self, address: str) -> Address:
        known = self._addresses
        if address not in known:
            peak = await self._pace.peak(address)
            new = Address(address, self.config, self._pace, slots=self._per_address, peak=peak)
            known.setdefault(address, new)
        known.move_to_end(address)
        if len(known) > _ADDRESSES_KEPT:
            known.popitem(last=False)
        return known[address]
