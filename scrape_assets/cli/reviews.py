"""`scrape-assets reviews`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scrape_assets.cli.campaign import Slug
from scrape_assets.cli.output import say, show_table
from scrape_assets.cli.store import open_store

if TYPE_CHECKING:
    from scrape_assets.service.store import Store


app = typer.Typer(no_args_is_help=True, help="Decide on leads that may be duplicates.")

_Id = Annotated[str, typer.Argument(help="A lead's id, or the id of one of its listings.")]


@app.command("list")
def list_reviews(slug: Slug) -> None:
    """Show the pairs that await a decision, best leads first."""
    from scrape_assets.service.reviews import pending_reviews

    pairs = pending_reviews(_store_with(slug).warehouse, slug).select(
        "lead_id", "name", "address", "other_lead_id", "other_name", "other_address", "reason"
    )
    show_table(pairs.columns, pairs.iter_rows())


@app.command()
def merge(slug: Slug, first: _Id, second: _Id) -> None:
    """Say that two leads are one business."""
    from scrape_assets.service.reviews import merge_leads

    merge_leads(_store_with(slug).warehouse, slug, first, second)
    say(f"They are one lead from the next run on: scrape-assets run {slug} --offline")


@app.command()
def split(slug: Slug, first: _Id, second: _Id) -> None:
    """Say that two leads or listings are different businesses."""
    from scrape_assets.service.reviews import split_leads

    split_leads(_store_with(slug).warehouse, slug, first, second)
    say(f"They stay apart from the next run on: scrape-assets run {slug} --offline")


def _store_with(slug: str) -> "Store":
    store = open_store()
    store.campaigns.require(slug)
    return store
