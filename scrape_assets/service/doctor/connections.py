"""Checks of the resolver and of the services that the user has set. Nothing else is contacted."""

import asyncio
from collections.abc import Iterator

from apprise import Apprise

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.settings import ENV_PREFIX, Settings
from scrape_assets.net.config import DnsConfig, tls_context
from scrape_assets.net.probes import name_server_faults, reach_service
from scrape_assets.net.proxies import Proxy
from scrape_assets.operations.alerts.targets import targets
from scrape_assets.pipeline.listings.search_services import SERVICE_SETTINGS, service_location
from scrape_assets.service.doctor.finding import Finding


def check_resolver(settings: Settings) -> Iterator[Finding]:
    remedy = f"Check the connection, or set {ENV_PREFIX}DNS_SERVERS. Only --offline works without."
    try:
        faults = asyncio.run(name_server_faults(DnsConfig(servers=settings.dns_servers)))
    except ScrapeAssetsError as error:
        yield Finding.broken("resolver", str(error), remedy)
        return
    for server, fault in faults.items():
        if fault is None:
            yield Finding.ok("resolver", f"{server} answers")
        elif all(faults.values()):
            yield Finding.broken("resolver", f"{server} {fault}", remedy)
        else:
            advice = "Take it off the list of name servers: it slows look-ups down."
            yield Finding.warning("resolver", f"{server} {fault}", advice)


def check_services(settings: Settings) -> Iterator[Finding]:
    try:
        tls_context()
    except ScrapeAssetsError as error:
        yield Finding.broken("certificates", str(error), "Point it at a PEM file, or unset it.")
        return
    for name in SERVICE_SETTINGS:
        if name in settings.model_fields_set:
            yield _check_service(settings, name)
    for secret in settings.proxies:
        yield _check_proxy(secret.get_secret_value())
    urls = settings.alert_urls.get_secret_value() if settings.alert_urls else ""
    for url, target in zip(urls.split(), targets(urls), strict=True):
        if Apprise(url):
            yield Finding.ok("alerts", f"{target.name} is valid; `alerts test` sends to it")
        else:
            remedy = "Write it as apprise documents it, such as json://host/path."
            yield Finding.broken("alerts", f"{target.name} is not an apprise URL", remedy)


def _check_service(settings: Settings, name: str) -> Finding:
    subject = name.removesuffix("_url").replace("_", " ")
    try:
        location = service_location(settings, name)
        if isinstance(location, str):
            return Finding.ok(subject, f"{reach_service(location, settings.contact)} answers")
    except ScrapeAssetsError as error:
        remedy = f"Start the service, or correct {ENV_PREFIX}{name.upper()}."
        return Finding.broken(subject, str(error), remedy)
    return Finding.ok(subject, f"{location} exists")


def _check_proxy(url: str) -> Finding:
    remedy = f"Start the proxy, or correct {ENV_PREFIX}PROXIES."
    try:
        proxy = Proxy(url)
    except ScrapeAssetsError as error:
        return Finding.broken("proxy", str(error), remedy)
    if asyncio.run(proxy.is_healthy(checked_within=0)):
        return Finding.ok("proxy", f"{proxy} accepts connections")
    return Finding.broken("proxy", f"{proxy} {proxy.fault}", remedy)
