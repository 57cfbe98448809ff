"""Recipe files, shipped or the user's own, and the kind of campaign that they make."""

from enum import StrEnum
from functools import cache
from pathlib import Path

from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.sources import RecipeSource, is_recipe_file
from scrape_assets.core.campaign.yaml_file import read_mapping
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.recipes.model import Recipe, RecipeKind, parse_recipe
from scrape_assets.warehouse.database import Session, Warehouse

_SHIPPED = Path(__file__).with_name("shipped")


class CampaignKind(StrEnum):
    LEADS = "leads"
    CATALOGUE = "catalogue"


def shipped_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_SHIPPED.glob("*.yaml"))}


def recipe_path(recipe: str) -> Path:
    """The file of a shipped recipe's name, or of a path."""
    if is_recipe_file(recipe):
        return Path(recipe).expanduser()
    if recipe not in (shipped := shipped_files()):
        raise InputError(
            f"there is no recipe named {recipe!r}: use {', '.join(shipped)}, or a .yaml file"
        )
    return shipped[recipe]


def load_recipe(recipe: str) -> Recipe:
    return (_read if is_recipe_file(recipe) else _read_once)(recipe_path(recipe))


def _read(path: Path) -> Recipe:
    return parse_recipe(read_mapping(path, "recipe", key="discover"), origin=str(path))


_read_once = cache(_read)


def kind_of(campaign: Campaign) -> CampaignKind:
    recipes = [load_recipe(s.recipe) for s in campaign.sources if isinstance(s, RecipeSource)]
    if all(recipe.kind == RecipeKind.DIRECTORY for recipe in recipes):
        return CampaignKind.LEADS
    if len(campaign.sources) > 1:
        raise InputError(
            f"{campaign.name} is a catalogue campaign, and its recipe must be its only source: give"
            " the others another name"
        )
    return CampaignKind.CATALOGUE


def built_kind(warehouse: Warehouse | Session, slug: str) -> CampaignKind | None:
    """The kind of what is stored for a campaign, if anything is."""
    sql = "SELECT DISTINCT asset FROM partition_builds WHERE campaign = ?"
    assets = warehouse.query(sql, [slug])["asset"].to_list()
    if not assets:
        return None
    return CampaignKind.CATALOGUE if "catalog_items" in assets else CampaignKind.LEADS
