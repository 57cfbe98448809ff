"""Applies a recipe's rules to list pages and item pages."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from scrape_assets.pipeline.recipes.linked_data import Object
from scrape_assets.pipeline.recipes.model import ID_FIELD, ListDiscovery, Recipe, RecipeKind
from scrape_assets.pipeline.recipes.page import FieldReading, ParsedPage, Scope
from scrape_assets.pipeline.recipes.rules import FieldRule, FieldType
from scrape_assets.pipeline.recipes.site import RecipeSite

Values = dict[str, Any]
Readings = dict[str, FieldReading]

_ADDRESS_OF = FieldRule.model_construct(jsonld=("url", "@id"), type=FieldType.URL)
_LINKS = FieldRule.model_construct(xpath=("//a/@href",), type=FieldType.URL, many=True)
_OWNER_TYPE = re.compile("Organi[sz]ation|Corporation|NGO")
_TEASER_KEYS = {"@context", "@id", "@type", "name", "url", "image", "logo", "description"}


@dataclass(frozen=True, slots=True)
class Found:
    """An item as discovery knows it, before its own page is fetched."""

    key: str
    """The same from one run to the next."""
    url: str
    version: str | None = None
    values: Values = field(default_factory=dict)
    """The fields that its entry in a list gives."""
    problem: str | None = None
    """Why that entry is of no use."""


@dataclass(frozen=True, slots=True)
class ListPage:
    found: list[Found]
    next: str | None
    """The next page's URL or cursor."""
    total: int | None


def read_fields(scope: Scope, rules: Mapping[str, FieldRule]) -> Readings:
    return {name: scope.read(rule) for name, rule in rules.items()}


def values_of(readings: Readings) -> Values:
    return {name: reading.value for name, reading in readings.items()}


def problem_with(readings: Readings, recipe: Recipe) -> str | None:
    failed = [
        f"required field `{name}` is {reading.note}"
        for name, reading in readings.items()
        if reading.value is None and recipe.fields[name].required
    ]
    return "; ".join(failed) or None


def read_items(page: ParsedPage, recipe: Recipe, site: RecipeSite) -> list[Readings]:
    """The page's fields for each item on it."""
    things: list[Object | None] = [None]
    if recipe.items_per_page == "any":
        every = page.linked_data.of_type(recipe.jsonld_type)
        things = [each for each in every if _is_an_item(each, page, site)]
    elif recipe.jsonld_type:
        things = [page.linked_data.main(recipe.jsonld_type)]
    return [read_fields(Scope(page, thing=each), recipe.page_fields) for each in things]


def _is_an_item(thing: Object, page: ParsedPage, site: RecipeSite) -> bool:
    """Whether the object is an item, rather than the site's owner or a teaser for another page."""
    url = Scope(page, thing=thing).read(_ADDRESS_OF).value
    if thing.keys() <= {"@id", "@type"}:
        return False
    if url and site.is_home(site.moved(url)):
        # A chain's branches all give its home page too, but each is a place.
        return "address" in thing and not _OWNER_TYPE.search(str(thing.get("@type")))
    is_elsewhere_on_site = url and site.holds(url) and site.moved(url) != page.url
    return not (is_elsewhere_on_site and thing.keys() <= _TEASER_KEYS)


def links_within(page: ParsedPage, site: RecipeSite) -> list[str]:
    links = map(site.moved, Scope(page).read(_LINKS).value or ())
    return list(dict.fromkeys(filter(site.holds, links)))


def read_list(
    page: ParsedPage, recipe: Recipe, discovery: ListDiscovery, site: RecipeSite
) -> ListPage:
    whole = Scope(page)
    following = whole.first(discovery.next, FieldType.URL)
    return ListPage(
        found=[_found(each, recipe, discovery, site) for each in whole.entries(discovery.items)],
        next=site.moved(following) if following else whole.first(discovery.cursor),
        total=whole.first(discovery.total, FieldType.INTEGER),
    )


def _found(entry: Scope, recipe: Recipe, discovery: ListDiscovery, site: RecipeSite) -> Found:
    readings = read_fields(entry, recipe.list_fields)
    values, problem = values_of(readings), problem_with(readings, recipe)
    given_id = entry.first(discovery.id)
    link = entry.first(discovery.link, FieldType.URL)
    if recipe.fetch and given_id:
        url = site.url(recipe.fetch.replace("{id}", quote(given_id, safe="")))
    else:
        url = link and site.moved(link)
    if recipe.has_item_pages and not url:
        problem = f"`discover.{'id' if recipe.fetch else 'link'}` is not found"
        given_id = digest_of(entry.element.get() if entry.element is not None else entry.data)
    key = (
        given_id
        or (site.path_of(url) if url else values.get(ID_FIELD))
        or _identity_of(values, recipe)
    )
    version = entry.first(discovery.version, FieldType.JSON)
    return Found(
        key=str(key),
        url=url or entry.page.url,
        version=None if version is None else digest_of(version),
        values=values,
        problem=problem,
    )


def item_id_of(values: Values, key: str, recipe: Recipe) -> str:
    if values.get(ID_FIELD) is not None:
        return str(values[ID_FIELD])
    return key if recipe.items_per_page == "one" else _identity_of(values, recipe)


def _identity_of(values: Values, recipe: Recipe) -> str:
    """An id for an item that has none. A business keeps it when its other details change."""
    if recipe.kind == RecipeKind.CATALOGUE:
        return digest_of(values)
    marks = (values.get(name) for name in ("address", "phone", "website", "email"))
    return digest_of([values.get("name"), values.get("city"), next(filter(None, marks), None)])


def digest_of(value: object) -> str:
    """A short hash in letters alone, since a run of digits could pass for a phone number."""
    digest = hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
    return digest.translate(str.maketrans("0123456789", "ghijklmnop"))
