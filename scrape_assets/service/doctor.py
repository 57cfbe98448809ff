"""`scrape-assets doctor`: checks of the software, the settings, the data folder and the network.

Only the resolver and the services that the user has set are contacted.
"""

import asyncio
import os
import platform
import shutil
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from apprise import Apprise
from dotenv import dotenv_values
from packaging.requirements import Requirement

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import AbortError, InputError, ScrapeAssetsError
from scrape_assets.core.home import FORMAT_VERSION, FULL_DISK_BYTES, Home
from scrape_assets.core.settings import ENV_PREFIX, Settings, load_settings, revealed
from scrape_assets.net.browser import find_chromium, uses_sandbox
from scrape_assets.net.config import DnsConfig, tls_context
from scrape_assets.net.probes import browser_version, name_server_faults, reach_service
from scrape_assets.net.proxies import Proxy
from scrape_assets.operations.alerts.targets import targets
from scrape_assets.operations.campaigns import check_sources
from scrape_assets.operations.inspection import damaged_databases, format_version
from scrape_assets.operations.upgrade import folder_version
from scrape_assets.pipeline.listings.search_services import SERVICE_SETTINGS, service_location
from scrape_assets.service.system import LOW_DISK_BYTES

_OLDEST_SQLITE = (3, 38)
_RESTORE = "Restore a backup: see docs/backup.md."
# By the folder that a damaged file is in.
_COST_OF_DELETING = {
    "crawl": "its sites are fetched again",
    "cache": "it is only a cache",
    "state": "run history, pauses, queues, alerts and request counts are lost",
    "dagster": "only Dagster's history is lost",
}


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Runs work, but less well than they could."""
    BROKEN = "broken"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    health: Severity
    detail: str
    remedy: str | None = None

    @classmethod
    def ok(cls, subject: str, detail: str) -> Self:
        return cls(subject, Severity.OK, detail)

    @classmethod
    def warning(cls, subject: str, detail: str, remedy: str) -> Self:
        return cls(subject, Severity.WARNING, detail, remedy)

    @classmethod
    def broken(cls, subject: str, detail: str, remedy: str) -> Self:
        return cls(subject, Severity.BROKEN, detail, remedy)


def examine() -> Iterator[Finding]:
    """Every check, in the order that they are shown."""
    yield from check_versions()
    try:
        settings = load_settings()
    except InputError as error:
        remedy = "Correct or unset it, in the environment or in .env. The other checks need it."
        yield Finding.broken("settings", str(error), remedy)
        return
    yield from check_settings(settings)
    yield from check_data(settings)
    yield from check_resolver(settings)
    yield from check_services(settings)
    yield check_browser(settings)


def check_versions() -> Iterator[Finding]:
    faults = list(_unmet_requirements())
    if faults:
        remedy = "Install scrape-assets again, in a virtual environment of its own."
        yield Finding.broken("versions", "; ".join(faults), remedy)
    else:
        names = ("scrape-assets", "dagster", "duckdb")
        shown = ", ".join(f"{name} {version(name)}" for name in names)
        yield Finding.ok("versions", f"{shown}, Python {platform.python_version()}")
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest = ".".join(map(str, _OLDEST_SQLITE))
        remedy = f"Use a Python that is built with SQLite {oldest} or later."
        yield Finding.broken("versions", f"SQLite {sqlite3.sqlite_version} is too old", remedy)


def _unmet_requirements() -> Iterator[str]:
    for needed in map(Requirement, requires("scrape-assets") or ()):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            if not needed.specifier.contains(found := version(needed.name), prereleases=True):
                yield f"{needed.name} is {found}, but must be {needed.specifier}"
        except PackageNotFoundError:
            yield f"{needed.name} is missing"


def check_settings(settings: Settings) -> Iterator[Finding]:
    known = [name.upper() for name in Settings.model_fields]
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env", encoding="utf-8-sig"))}
    for name in sorted(given):
        if name.startswith(ENV_PREFIX) and (short := name.removeprefix(ENV_PREFIX)) not in known:
            alike = get_close_matches(short, known, n=1)
            remedy = f"Rename it to {ENV_PREFIX}{alike[0]}." if alike else "Unset it."
            yield Finding.warning("settings", f"{name} is not a setting, and is ignored", remedy)
    if settings.contact:
        yield Finding.ok("settings", "valid, with a contact for site owners")
    else:
        remedy = f"Set {ENV_PREFIX}CONTACT to a URL or an email of yours."
        yield Finding.warning("settings", "site owners cannot tell who is crawling", remedy)


def check_browser(settings: Settings) -> Finding:
    if (chromium := find_chromium()) is None:
        return Finding.warning(
            "browser",
            "none, so sites that need JavaScript give no contacts",
            "Install the `browser` extra of scrape-assets, and put Chromium or Chrome on PATH.",
        )
    sandbox = uses_sandbox(settings.browser_sandbox)
    try:
        version = asyncio.run(browser_version(chromium, sandbox=sandbox))
    except AbortError as error:
        remedy = "Mend that, or set `render: false` under `crawl` in your campaigns."
        return Finding.broken("browser", str(error), remedy)
    return Finding.ok(
        "browser", f"{chromium} {version}{'' if sandbox else ', without its sandbox'}"
    )


def check_data(settings: Settings) -> Iterator[Finding]:
    home = Home(settings.home)
    yield _check_folder(home.root)
    if not _is_writable(home.root):
        return
    try:
        folder_version(home)
    except ScrapeAssetsError as error:
        yield Finding.broken(
            "format", str(error), "No command can open the data folder until then."
        )
    yield from _check_warehouse(home)
    for path in damaged_databases(home):
        cost = _COST_OF_DELETING[path.relative_to(home.root).parts[0]]
        remedy = f"Stop all runs and `ui`, then delete it: {cost}."
        yield Finding.broken("store", f"{path} is damaged", remedy)
    yield from _check_campaigns(settings)


def _is_writable(folder: Path) -> bool:
    try:
        with TemporaryFile(dir=folder):
            return True
    except OSError:
        return False


def _check_folder(root: Path) -> Finding:
    existing = next(path for path in (root, *root.parents) if os.path.exists(path))  # noqa: PTH110
    elsewhere = f"set {ENV_PREFIX}HOME to another folder"
    free = shutil.disk_usage(existing).free
    room = f"{root}, {free / 1e9:,.1f} GB free"
    if free < FULL_DISK_BYTES:
        return Finding.broken("data folder", f"{root}: the disk is full", "Free some space.")
    if not _is_writable(existing):
        remedy = f"Make it a folder that this user owns, or {elsewhere}."
        return Finding.broken("data folder", f"cannot write in {existing}", remedy)
    if free < LOW_DISK_BYTES:
        return Finding.warning("data folder", room, f"Free some space, or {elsewhere}.")
    return Finding.ok("data folder", room if existing == root else f"{room}; a run will create it")


def _check_warehouse(home: Home) -> Iterator[Finding]:
    for subject, path, remedy in (
        (
            "warehouse",
            home.warehouse,
            f"Close any program that has it open. If none has: {_RESTORE}",
        ),
        ("published copy", home.published, "Delete it: the next command publishes it again."),
    ):
        if not path.exists():
            continue
        try:
            found = format_version(home, path)
        except ScrapeAssetsError as error:
            yield Finding.broken(subject, str(error), remedy)
            continue
        if found > FORMAT_VERSION:
            detail = f"format version {found}, but this release reads up to {FORMAT_VERSION}"
            yield Finding.broken(subject, detail, "Upgrade scrape-assets.")
        else:
            due = ", which the next command upgrades" if found < FORMAT_VERSION else ""
            yield Finding.ok(subject, f"format version {found}{due}")


def _check_campaigns(settings: Settings) -> Iterator[Finding]:
    campaigns = Campaigns(Home(settings.home))
    names, sound = campaigns.names(), 0
    for slug in names:
        try:
            check_sources(settings, campaigns.load(slug))
            sound += 1
        except InputError as error:
            remedy = f"Mend that, or edit {campaigns.path(slug)}."
            yield Finding.broken(f"campaign {slug}", str(error), remedy)
    if sound:
        yield Finding.ok("campaigns", f"{sound:,} of {len(names):,} can run")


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
    urls = revealed(settings.alert_urls)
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
