"""The recipes that a user can choose from."""

from scrape_assets.core.record import Record
from scrape_assets.pipeline.recipes.files import load_recipe, recipe_path, shipped_files
from scrape_assets.pipeline.recipes.model import RecipeKind


class ShippedRecipe(Record):
    name: str
    """What to give as a source's `recipe`."""
    kind: RecipeKind
    """A directory's items become leads."""
    description: str
    base_url: str | None
    """Null if the source must give one."""
    fields: list[str]


def recipe_text(recipe: str) -> str:
    load_recipe(recipe)
    return recipe_path(recipe).read_text("utf-8-sig", "replace")


def list_recipes() -> list[ShippedRecipe]:
    return [
        ShippedRecipe(
            name=name,
            kind=recipe.kind,
            description=recipe.description,
            base_url=recipe.base_url,
            fields=list(recipe.fields),
        )
        for name in shipped_files()
        if (recipe := load_recipe(name))
    ]
