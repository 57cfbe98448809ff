"""The commands, in the order that `--help` lists them."""

from typing import Annotated

import typer

from scrape_assets.cli import (
    alerts,
    campaign,
    demo,
    enrich,
    exports,
    leads,
    maintenance,
    privacy,
    recipe,
    reviews,
    run,
    sql,
    ui,
)
from scrape_assets.cli.output import say

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(version("scrape-assets"))
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Business listings in, deduplicated leads with sourced emails and phones out."""


app.command()(run.run)
app.command()(enrich.enrich)
app.command()(enrich.site)
app.command()(leads.changes)
app.command()(exports.export)
app.add_typer(exports.app, name="exports")
app.command()(leads.correct)
app.command()(sql.sql)
app.command()(privacy.suppress)
app.command()(privacy.forget)
app.command()(privacy.lookup)
app.add_typer(campaign.app, name="campaign")
app.add_typer(recipe.app, name="recipe")
app.add_typer(reviews.app, name="reviews")
app.add_typer(alerts.app, name="alerts")
app.command()(maintenance.logs)
app.command()(maintenance.doctor)
app.command()(maintenance.backup)
app.command()(maintenance.restore)
app.command()(run.trades)
app.command()(ui.ui)
app.command()(enrich.mcp)
app.command()(maintenance.worker)
app.command()(demo.demo)
