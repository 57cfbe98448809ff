"""Opens the HTTP clients of one run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, revealed
from scrape_assets.net.client import Client, user_agent
from scrape_assets.net.config import DnsConfig, HttpConfig
from scrape_assets.net.pace_store import SqlitePace, pace_path
from scrape_assets.net.service import Service, ServiceClient
from scrape_assets.net.usage import Meter


@dataclass(frozen=True, slots=True)
class HttpClients:
    """A client belongs to one event loop, so this is what a stage sends to its worker processes."""

    config: HttpConfig
    pace_path: Path

    @classmethod
    def from_settings(cls, settings: Settings, dns: DnsConfig) -> Self:
        config = HttpConfig(
            dns=dns,
            contact=settings.contact,
            allow_networks=settings.allow_networks,
            site_deadline=settings.site_deadline,
            requests_per_second=settings.requests_per_second,
            proxies=tuple(map(revealed, settings.proxies)),
            browser_sandbox=settings.browser_sandbox,
        )
        return cls(config, pace_path(Home(settings.home)))

    @contextmanager
    def for_sites(self, *, per_address: int = 16) -> Iterator[Client]:
        """A client that takes turns at each host with every other process on this data folder."""
        with SqlitePace(self.pace_path) as pace:
            yield Client(self.config, pace, per_address=per_address)

    def for_service(
        self, service: Service, *, offline: bool, meter: Meter | None = None
    ) -> ServiceClient:
        agent = user_agent(self.config.contact)
        return ServiceClient(service, user_agent=agent, offline=offline, meter=meter)

    def shared_by(self, processes: int) -> Self:
        """For each of so many processes, which together keep to the run's rates."""
        dns = self.config.dns
        share = replace(dns, queries_per_second=dns.queries_per_second / processes)
        return replace(self, config=replace(self.config, dns=share, processes=processes))
