"""`scrape-assets demo`."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from scrape_assets.cli.output import say, show_table
from scrape_assets.cli.run import run_and_show
from scrape_assets.cli.store import open_store
from scrape_assets.cli.ui import ui

_SLUG = "demo"
# The port is part of each listed URL, so keeping it lets a second demo reuse the first's pages.
_WEB_PORT = 8483
_BEST_LEADS = (
    "SELECT name, email, phone, score, email_source_url FROM deduplicated_leads"
    " ORDER BY score DESC, name LIMIT 10"
)


def demo(
    with_ui: Annotated[
        bool, typer.Option("--ui", help="Then start the UI, with the demo's web still up.")
    ] = False,
) -> None:
    """Run the real pipeline against a bundled web of invented businesses, on loopback."""
    from scrape_assets.core.campaign.model import RunOptions
    from scrape_assets.core.home import Home
    from scrape_assets.core.settings import load_settings
    from scrape_assets.demo.world import demo_web
    from scrape_assets.operations.campaigns import campaign_named
    from scrape_assets.service.query import query

    folder = Home(load_settings().home).folder("demo")
    with demo_web(preferred_port=_WEB_PORT) as web:
        # In the environment, since Dagster's processes read their settings from there.
        os.environ.update(web.environment, SCRAPE_ASSETS_HOME=str(folder))
        # No proxy or worker can reach this web, and nobody should be alerted about it. Blank, not
        # empty, so that it also overrides a `.env` file.
        for name in ("PROXIES", "CLUSTER", "ALERT_URLS"):
            os.environ[f"SCRAPE_ASSETS_{name}"] = " "
        store, listings = open_store(), folder / "demo.csv"
        web.write_listings(listings)
        campaign = campaign_named(store, str(listings), name=_SLUG, changes={}, source_changes={})
        run_and_show(store, campaign, RunOptions(replace=True))
        with query(store, _BEST_LEADS) as best:
            show_table(best.columns, best.rows, title="Best leads")
        if with_ui:
            ui()
        else:
            _show_next_steps(store.home.published)


def _show_next_steps(database: Path) -> None:
    command = _quoted(sys.argv[0]) if Path(sys.argv[0]).stem == "scrape-assets" else None
    command = command or f"{_quoted(sys.executable)} -m scrape_assets"
    say("\nQuery the leads:")
    say(f"  duckdb -readonly {_quoted(str(database))}")
    # Windows' shells cannot set a variable for one command.
    if sys.platform != "win32":
        home = f"SCRAPE_ASSETS_HOME={_quoted(str(database.parent))}"
        say(f'  {home} {command} sql "FROM campaign_funnel"')
    say("See them in the UI:")
    say(f"  {command} demo --ui")


def _quoted(word: str) -> str:
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
