"""The rate-limited network, as resources whose limits a run's launchpad can change."""

from dataclasses import replace

import dagster as dg
from pydantic import Field

from scrape_assets.core.settings import Settings
from scrape_assets.net.config import DnsConfig, HttpConfig, http_config


class DnsResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Asynchronous, cached DNS for crawling and for MX look-ups."""

    queries_per_second: float = Field(default=DnsConfig().queries_per_second, gt=0)

    def config(self, settings: Settings) -> DnsConfig:
        return DnsConfig(servers=settings.dns_servers, queries_per_second=self.queries_per_second)


class HttpResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """HTTP that obeys robots.txt, keeps each host's pace and retries temporary faults."""

    dns: DnsResource
    requests_per_second: float | None = Field(
        default=None, gt=0, description="Per host. Overrides SCRAPE_ASSETS_REQUESTS_PER_SECOND."
    )
    site_deadline: float | None = Field(
        default=None, gt=0, description="In seconds. Overrides SCRAPE_ASSETS_SITE_DEADLINE."
    )

    def config(self, settings: Settings) -> HttpConfig:
        return replace(
            http_config(settings, self.dns.config(settings)),
            site_deadline=self.site_deadline or settings.site_deadline,
            requests_per_second=self.requests_per_second or settings.requests_per_second,
        )
