"""`scrape-assets recipe`."""

import json
from typing import Annotated

import typer

from scrape_assets.cli.output import say, show_table
from scrape_assets.cli.store import open_store
from scrape_assets.core.errors import ScrapeAssetsError

app = typer.Typer(no_args_is_help=True, help="List the shipped recipes, and try one on a page.")

_Recipe = Annotated[str, typer.Argument(metavar="RECIPE", help="A shipped name, or a .yaml file.")]
_ITEMS_SHOWN = 3
_LINKS_SHOWN = 5
_VALUE_WIDTH = 100


@app.command("list")
def list_recipes() -> None:
    """Show the shipped recipes."""
    from scrape_assets.service.recipes import list_recipes

    rows = [(each.name, each.kind, each.description) for each in list_recipes()]
    show_table(("recipe", "kind", "about"), rows)


@app.command()
def show(recipe: _Recipe) -> None:
    """Print a recipe's YAML, to start your own from."""
    from scrape_assets.service.recipes import recipe_text

    say(recipe_text(recipe).rstrip())


@app.command("test")
def try_on_a_page(
    recipe: _Recipe,
    page: Annotated[
        str, typer.Argument(metavar="URL_OR_FILE", help="An item's page, a list or a sitemap.")
    ],
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The site, in place of the recipe's own.")
    ] = None,
) -> None:
    """Show what one page gives, and which fields fail."""
    from scrape_assets.service.recipes import try_recipe

    trial = try_recipe(open_store(), recipe, page, base_url)
    items = [each for each in trial.items if each]
    for number, readings in enumerate(items[:_ITEMS_SHOWN], start=1):
        rows = [
            (name, _shortened(value), note)
            if value is not None
            else (name, "FAILED" if trial.recipe.fields[name].required else "missing", note)
            for name, (value, note) in readings.items()
        ]
        show_table(("field", "value", "from"), rows, title=f"Item {number} of {len(items):,}")
    if trial.links:
        say(f"\nPages to fetch: {len(trial.links):,}")
        for link in trial.links[:_LINKS_SHOWN]:
            say(link)
    if trial.next:
        say(f"\nNext: {trial.next}")
    if trial.problem:
        raise ScrapeAssetsError(trial.problem)


def _shortened(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _VALUE_WIDTH else f"{text[: _VALUE_WIDTH - 1]}…"
