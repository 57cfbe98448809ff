"""Recipes, and the catalogues that they harvest."""

from fastapi import APIRouter

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.service import catalogues, recipes
from scrape_assets.service.catalogues import Catalogue
from scrape_assets.service.recipes import ShippedRecipe

router = APIRouter(tags=["recipes"])


@router.get("/recipes")
def list_recipes() -> list[ShippedRecipe]:
    """What a source's `recipe` can name."""
    return recipes.list_recipes()


@router.get("/campaigns/{name}/catalogue")
def get_catalogue(store: TheStore, name: Slug) -> Catalogue:
    """Its item count, fields, skipped items and files. Empty for a campaign of leads."""
    return catalogues.catalogue(store, name)
