"""`scrape-assets enrich`, `site` and `mcp`: the short ways in."""

import json
from pathlib import Path
from typing import Annotated

import typer

from scrape_assets.cli.exports import report_export
from scrape_assets.cli.output import show_table
from scrape_assets.cli.run import (
    Columns,
    Encoding,
    Offline,
    Refresh,
    Region,
    Sheet,
    file_options,
    given_options,
    run_and_show,
)
from scrape_assets.cli.store import open_store
from scrape_assets.core.errors import InputError
from scrape_assets.core.imports import without_collection


def enrich(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Your sheet, as CSV or XLSX.")],
    to: Annotated[Path, typer.Option(metavar="OUT", help="Ends in .csv or .xlsx.")],
    name: Annotated[str | None, typer.Option(metavar="SLUG", help="The campaign's name.")] = None,
    region: Region = None,
    column: Columns = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    look_up: Annotated[
        bool | None, typer.Option(help="Find missing websites and phones in Overture, by name.")
    ] = None,
    offline: Offline = False,
    refresh: Refresh = False,
) -> None:
    """Run your own sheet, and get it back with its blanks filled and our columns added."""
    with without_collection():
        from scrape_assets.core.campaign.exports import ExportRequest
        from scrape_assets.core.campaign.model import RunOptions
        from scrape_assets.operations.campaigns import campaign_for_sources
        from scrape_assets.service.exports import check_own_sheet, export_campaign

    store, path = open_store(), file.expanduser().resolve()
    source = {"file": str(path), **file_options(column, sheet, encoding)}
    changes = given_options(region=region, look_up=look_up)
    campaign = campaign_for_sources(store, [source], label=file.stem, name=name, changes=changes)
    check_own_sheet(store.warehouse, campaign, path, to)
    run_and_show(store, campaign, RunOptions(offline=offline, refresh=refresh), with_files=False)
    request = ExportRequest(own_sheet=True)
    report_export(export_campaign(store.warehouse, campaign.name, to, request, own_file=path))


def site(
    url: Annotated[str, typer.Argument(metavar="URL", help="A business's website.")],
    name: Annotated[
        str | None, typer.Option(help="The business, to check the site against.")
    ] = None,
    region: Region = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one object of lead columns.")
    ] = False,
) -> None:
    """Show one site's contacts, decision-maker and facts, now. Nothing is stored."""
    with without_collection():
        from scrape_assets.service.enrichment import look_up_site

    lead = look_up_site(url, name=name, region=region)
    if as_json:
        print(json.dumps(lead, indent=2))
        return
    shown = {
        key: ", ".join(value) if isinstance(value, list) else value for key, value in lead.items()
    }
    show_table(("", ""), [(key, value) for key, value in shown.items() if value])


def mcp() -> None:
    """Serve tools for an AI assistant over MCP, on standard input and output."""
    try:
        from scrape_assets.assistant.server import serve
    except ModuleNotFoundError as error:
        if error.name != "mcp":
            raise
        raise InputError('this needs an extra: pip install "scrape-assets[mcp]"') from None
    serve()
