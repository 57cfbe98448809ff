"""The commands, in the order that `--help` lists them."""

from importlib.metadata import version
from typing import Annotated

import typer

from scrape_assets.cli import (
    alerts,
    backups,
    campaign,
    demo,
    doctor,
    exports,
    logs,
    privacy,
    recipe,
    reviews,
    run,
    sql,
    trades,
    ui,
    worker,
)
from scrape_assets.cli.output import say

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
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
app.command()(exports.export)
app.command()(sql.sql)
app.command()(privacy.suppress)
app.command()(privacy.forget)
app.command()(privacy.lookup)
app.add_typer(campaign.app, name="campaign")
app.add_typer(recipe.app, name="recipe")
app.add_typer(reviews.app, name="reviews")
app.add_typer(alerts.app, name="alerts")
app.command()(logs.logs)
app.command()(doctor.doctor)
app.command()(backups.backup)
app.command()(backups.restore)
app.command()(trades.trades)
app.command()(ui.ui)
app.command()(worker.worker)
app.command()(demo.demo)
