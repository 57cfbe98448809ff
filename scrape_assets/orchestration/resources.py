"""The settings, and the rate-limited network, whose limits a run's launchpad can change."""

import dagster as dg
from pydantic import Field

from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, load_settings
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.resolver import Resolver
from scrape_assets.operations.upgrade import upgrade


@dg.resource
def settings_resource() -> Settings:
    """The SCRAPE_ASSETS_ settings, read as a run or a tick starts, with their folder upgraded."""
    settings = load_settings()
    upgrade(Home(settings.home))
    return settings


class DnsResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Asynchronous, rate-limited DNS for crawling and for MX look-ups."""

    queries_per_second: float = Field(default=DnsConfig().queries_per_second, gt=0)

    def resolver(self, settings: Settings) -> Resolver:
        return Resolver(
            DnsConfig(servers=settings.dns_servers, queries_per_second=self.queries_per_second)
        )


class HttpResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """HTTP that obeys robots.txt, keeps each host's pace and retries temporary faults."""

    requests_per_second: float | None = Field(
        default=None, gt=0, description="Per host. Overrides SCRAPE_ASSETS_REQUESTS_PER_SECOND."
    )
    site_deadline: float | None = Field(
        default=None, gt=0, description="In seconds. Overrides SCRAPE_ASSETS_SITE_DEADLINE."
    )

    def clients(self, settings: Settings, dns: DnsResource) -> HttpClients:
        limits = self.model_dump(include=set(HttpResource.model_fields), exclude_none=True)
        return HttpClients.from_settings(
            settings.model_copy(update=limits), dns.resolver(settings).config
        )
