"""`scrape-assets run`, and `trades`, which lists what it can search for."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scrape_assets.cli import search_options as search
from scrape_assets.cli.output import show_table
from scrape_assets.cli.store import open_store
from scrape_assets.core.errors import InputError
from scrape_assets.core.imports import without_collection

if TYPE_CHECKING:
    from scrape_assets.core.campaign.model import Campaign, RunOptions
    from scrape_assets.operations.store import Store


def _option(panel: str, *flags: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, help=text, metavar=metavar, rich_help_panel=panel)


_file = partial(_option, "Reading a file")
_recipe = partial(_option, "Recipe")
_once = partial(_option, "For this run only")

Region = Annotated[
    str | None, typer.Option(metavar="CODE", help="The country of listings that name none.")
]
Columns = Annotated[
    list[str] | None, _file(text="Read a field from this column.", metavar="FIELD=HEADER")
]
Sheet = Annotated[str | None, _file(text="The workbook's sheet.")]
Encoding = Annotated[str | None, _file(text="Its encoding, such as cp1250.")]
Offline = Annotated[bool, _once("--offline", text="No crawl and no DNS.")]
Refresh = Annotated[bool, _once("--refresh", text="Fetch again what is still fresh.")]


def run(
    context: typer.Context,
    given: Annotated[
        str | None,
        typer.Argument(metavar="INPUT", help="A listings file, a URL, a campaign's .yaml or slug."),
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="SLUG", help="The campaign's name.")] = None,
    region: Region = None,
    column: Columns = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    find: search.Find = None,
    places: search.Places = None,
    source: search.Services = None,
    radius_km: search.Radius = None,
    bbox: search.Bbox = None,
    target: search.Target = None,
    max_radius_km: search.MaxRadius = None,
    geocoder: search.Geocoder = None,
    min_confidence: search.MinConfidence = None,
    max_requests: search.MaxRequests = None,
    accept_google_terms: search.GoogleTerms = False,
    reviews: search.Reviews = False,
    recipe: Annotated[
        str | None, _recipe(text="A shipped recipe, or a .yaml file.", metavar="NAME_OR_FILE")
    ] = None,
    base_url: Annotated[
        str | None, _recipe(text="The site, in place of the recipe's own.", metavar="URL")
    ] = None,
    limit: Annotated[int | None, _recipe(text="Stop at this many items.", metavar="N")] = None,
    offline: Offline = False,
    refresh: Refresh = False,
    replace: Annotated[bool, _once("--replace", text="Drop listings not in this input.")] = False,
) -> None:
    """Build a campaign's leads, from a file, a search or a recipe; or a catalogue."""
    with without_collection():
        from scrape_assets.core.campaign.model import RunOptions
        from scrape_assets.operations.campaigns import (
            campaign_for_recipe,
            campaign_for_search,
            campaign_named,
        )

    store, changes = open_store(), given_options(region=region)
    searches = search.searches_given(context)
    reading = file_options(column, sheet, encoding)
    if (given is not None or reading) and searches:
        raise InputError("give either a file with its options or a search, not both")
    harvesting = given_options(base_url=base_url, limit=limit)
    if (recipe is not None or harvesting) and (reading or searches):
        raise InputError("give either a recipe with its options, or a file or a search")
    if recipe is not None and given is not None:
        raise InputError("give either an input or --recipe, not both")
    if recipe is not None:
        # Named even when absent, so that an earlier trial's limit does not stay.
        fields = {"recipe": recipe, "base_url": base_url, "limit": limit}
        campaign = campaign_for_recipe(store, fields, name=name, changes=changes)
    elif given is not None:
        campaign = campaign_named(
            store, given, name=name, changes=changes, source_changes=reading | harvesting
        )
    elif find:
        campaign = campaign_for_search(store, searches, name=name, changes=changes)
    else:
        raise InputError(
            "give a listings file, a campaign, --find TRADE --in PLACE, or --recipe NAME"
        )
    run_and_show(store, campaign, RunOptions(offline=offline, refresh=refresh, replace=replace))


def run_and_show(
    store: "Store", campaign: "Campaign", options: "RunOptions", *, with_files: bool = True
) -> None:
    from scrape_assets.cli.progress import live_progress
    from scrape_assets.cli.summary import show_summary
    from scrape_assets.service.runs import run_campaign, summarise

    with live_progress(store, campaign.name):
        record = run_campaign(store, campaign, options)
    show_summary(campaign.name, summarise(store, record), with_files=with_files)


def file_options(
    column: list[str] | None, sheet: str | None, encoding: str | None
) -> dict[str, Any]:
    return given_options(columns=_columns(column or []) or None, sheet=sheet, encoding=encoding)


def given_options(**options: object) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _columns(overrides: list[str]) -> dict[str, str]:
    if malformed := [text for text in overrides if "=" not in text]:
        raise InputError(f"--column takes FIELD=HEADER, not {malformed[0]!r}")
    return dict(text.split("=", 1) for text in overrides)


def trades(
    word: Annotated[str, typer.Argument(help="Only trades with this in a name.")] = "",
) -> None:
    """Show the trades that mean the same in every source. --find takes other words too."""
    from scrape_assets.core import taxonomy

    rows = [(trade.label, ", ".join(trade.synonyms)) for trade in taxonomy.trades()]
    wanted = word.casefold().replace("_", " ")
    show_table(("trade", "also"), [row for row in rows if wanted in " ".join(row).casefold()])
