"""Checks of what is installed and how it is set."""

import asyncio
import os
import platform
import sqlite3
from collections.abc import Iterator
from difflib import get_close_matches
from importlib.metadata import PackageNotFoundError, requires, version

from dotenv import dotenv_values
from packaging.requirements import Requirement

from scrape_assets.core.errors import AbortError
from scrape_assets.core.settings import ENV_PREFIX, Settings
from scrape_assets.net.browser import find_chromium
from scrape_assets.net.probes import browser_version
from scrape_assets.service.doctor.finding import Finding

_OLDEST_SQLITE = (3, 38)


def check_versions() -> Iterator[Finding]:
    faults = list(_unmet_requirements())
    if faults:
        remedy = "Install scrape-assets again, in a virtual environment of its own."
        yield Finding.broken("versions", "; ".join(faults), remedy)
    else:
        names = ("scrape-assets", "dagster", "duckdb", "dbt-core")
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


def check_browser() -> Finding:
    if (chromium := find_chromium()) is None:
        return Finding.warning(
            "browser",
            "none, so sites that need JavaScript give no contacts",
            "Install the `browser` extra of scrape-assets, and put Chromium or Chrome on PATH.",
        )
    try:
        return Finding.ok("browser", f"{chromium} {asyncio.run(browser_version(chromium))}")
    except AbortError as error:
        remedy = "Install it again, or set `render: false` under `crawl` in your campaigns."
        return Finding.broken("browser", str(error), remedy)
