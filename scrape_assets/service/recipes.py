"""Listing the shipped recipes, and trying a recipe on one page without a campaign."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.campaign.sources import RecipeSource
from scrape_assets.core.campaign.yaml_file import read_text
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.files import read_at_most
from scrape_assets.core.models import Record
from scrape_assets.net.bodies import gunzipped
from scrape_assets.net.clients import HttpClients
from scrape_assets.net.config import DnsConfig
from scrape_assets.net.session import Fetched
from scrape_assets.net.sitemaps import is_sitemap, parse_sitemap
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.recipes.failures import Failure
from scrape_assets.pipeline.recipes.fetcher import (
    MAX_LIST_BYTES,
    Fetcher,
    headers_of,
    open_session,
    page_of,
)
from scrape_assets.pipeline.recipes.files import load_recipe, recipe_path, shipped_files
from scrape_assets.pipeline.recipes.model import ListDiscovery, Recipe, RecipeKind
from scrape_assets.pipeline.recipes.page import ParsedPage, Scope
from scrape_assets.pipeline.recipes.reading import (
    Readings,
    problem_with,
    read_fields,
    read_items,
    read_list,
)
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.suppression.suppressions import forgotten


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
    return read_text(recipe_path(recipe), "recipe")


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


# What a saved page's relative links are read against, when nothing names its site.
_UNKNOWN_SITE = "https://site.invalid"


@dataclass(frozen=True, kw_only=True)
class Trial:
    recipe: Recipe
    items: list[Readings] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """Where a list or a sitemap would send a run."""
    next: str | None = None
    problem: str | None = None
    """Why a run would get nothing from the page."""


def try_recipe(store: Store, name: str, target: str, base_url: str | None) -> Trial:
    recipe, is_url = load_recipe(name), target.lower().startswith(("http://", "https://"))
    own_base = recipe.base_url or ("/".join(target.split("/")[:3]) if is_url else _UNKNOWN_SITE)
    given = {"name": "trial", "sources": [{"recipe": name, "base_url": base_url or own_base}]}
    (source,) = parse_campaign(given, origin="options").sources
    site = RecipeSite.of(recipe, source.base_url if isinstance(source, RecipeSource) else None)
    if is_url:
        fetched = asyncio.run(_fetch(store, recipe, site, site.moved(target)))
    else:
        saved = read_at_most(Path(target).expanduser(), MAX_LIST_BYTES, "page")
        fetched = Fetched(url=f"{site.base}/", body=saved)
    if is_sitemap(xml := gunzipped(fetched.body, MAX_LIST_BYTES)):
        return _as_sitemap(xml, recipe, site)
    page = page_of(fetched)
    if not isinstance(recipe.discover, ListDiscovery):
        return _as_item_page(page, recipe, site)
    listed = _as_list(page, recipe, recipe.discover, site)
    if not recipe.has_item_pages:
        return listed
    # A list may have a heading like an item's, and an item's page may show related entries.
    item = _as_item_page(page, recipe, site)
    is_list = _path(page.url) == _path(site.url(recipe.discover.start)) or item.problem
    return listed if listed.items and is_list else item


def _path(url: str) -> str:
    return url.partition("?")[0].rstrip("/")


async def _fetch(store: Store, recipe: Recipe, site: RecipeSite, url: str) -> Fetched:
    settings, headers = store.settings, headers_of(recipe)
    http = HttpClients.from_settings(settings, DnsConfig(servers=settings.dns_servers))
    with (
        http.for_sites() as client,
        open_session(client, site, forgotten(store.warehouse)) as session,
    ):
        fetched = await Fetcher(session, site, headers).list_page(url)
    if fetched.error:
        raise ScrapeAssetsError(f"cannot fetch the page: {Failure.of(fetched.error).reason}")
    return fetched


def _as_sitemap(xml: bytes, recipe: Recipe, site: RecipeSite) -> Trial:
    sitemap = parse_sitemap(xml)
    urls = map(site.moved, sitemap.urls)
    links = [url for url in urls if sitemap.is_index or recipe.discover.wants(site.path_of(url))]
    problem = f"none of the sitemap's {len(sitemap.urls):,} URLs passes `include` and `exclude`"
    return Trial(recipe=recipe, links=links, problem=None if links else problem)


def _as_item_page(page: ParsedPage, recipe: Recipe, site: RecipeSite) -> Trial:
    items = read_items(page, recipe, site)
    problems = [problem_with(each, recipe) for each in items]
    problem = None if not all(problems) else next(iter(problems), None)
    if not items:
        problem = f"the page describes no {' or '.join(recipe.jsonld_type)}"
    return Trial(recipe=recipe, items=items, problem=problem)


def _as_list(page: ParsedPage, recipe: Recipe, rules: ListDiscovery, site: RecipeSite) -> Trial:
    listed = read_list(page, recipe, rules, site)
    usable = [each for each in listed.found if not each.problem]
    problem = listed.found[0].problem if listed.found else "`discover.items` is not found"
    return Trial(
        recipe=recipe,
        items=[read_fields(each, recipe.list_fields) for each in Scope(page).entries(rules.items)],
        links=[
            each.url
            for each in usable
            if recipe.has_item_pages and rules.wants(site.path_of(each.url))
        ],
        next=listed.next,
        problem=None if usable else problem,
    )
