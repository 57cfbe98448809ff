"""`scrape-assets trades`."""

from typing import Annotated

import typer

from scrape_assets.cli.output import show_table
from scrape_assets.core import taxonomy


def trades(
    word: Annotated[str, typer.Argument(help="Only trades with this in a name.")] = "",
) -> None:
    """Show the trades that --find knows, with their other names."""
    rows = [(trade.label, ", ".join(trade.synonyms)) for trade in taxonomy.trades()]
    wanted = word.casefold().replace("_", " ")
    show_table(("trade", "also"), [row for row in rows if wanted in " ".join(row).casefold()])
