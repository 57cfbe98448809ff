"""A recipe: how to discover a site's items, fetch their pages and read their fields."""

import hashlib
import re
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, StringConstraints, Tag, ValidationError, model_validator

from scrape_assets.core.campaign.model import describe_problems
from scrape_assets.core.campaign.sources import BaseUrl
from scrape_assets.core.errors import InputError
from scrape_assets.core.models import Section
from scrape_assets.pipeline.recipes.rules import FieldRule, OneOrMany, Regex, Regexes, Rule

ID_FIELD = "id"
AUTOMATIC = "auto"
SECRET = re.compile(r"\$\{([^}]*)\}")
# A recipe from a stranger must not be able to send off any variable that it likes.
SECRET_PREFIX = "SCRAPE_ASSETS_SECRET_"  # noqa: S105
_RESERVED_FIELDS = ("item_id", "url", "fetched_at")
_PLACEHOLDER = re.compile(r"\{(\w*)\}")

_FieldName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,62}$")]
_HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]
_HeaderValue = Annotated[str, StringConstraints(pattern=r"^[ -~]*$")]
_Url = Annotated[str, StringConstraints(pattern=r"^(/|https?://)\S*$")]


class RecipeKind(StrEnum):
    DIRECTORY = "directory"
    CATALOGUE = "catalogue"


class _Discovery(Section):
    include: Regexes = ()
    """Regular expressions, of which an item's path and query must match one."""
    exclude: Regexes = ()
    """Regular expressions for items to leave out."""
    max_pages: int = Field(default=1000, ge=1, le=1_000_000)
    """The most list pages, sitemap files or linked pages that one run reads."""

    def wants(self, path: str) -> bool:
        is_included = not self.include or any(re.search(each, path) for each in self.include)
        return is_included and not any(re.search(each, path) for each in self.exclude)


class SitemapDiscovery(_Discovery):
    sitemap: Annotated[str, StringConstraints(pattern=rf"^({AUTOMATIC}|(/|https?://)\S*)$")]
    """A sitemap or an index. `auto` takes those in robots.txt, or else `/sitemap.xml`."""
    exclude_sitemaps: Regexes = ()
    """Regular expressions for the files of an index to skip."""
    twins: Regex | None = None
    """The part of a path that marks a translation of another page, such as `^/ru(?=/)`."""
    or_follow_links: bool = False
    """Whether to follow the site's links if it has no sitemap."""


class ListDiscovery(_Discovery):
    start: _Url = Field(alias="list")
    """The first page, or a URL with `{page}` or `{cursor}` in it."""
    items: Rule
    """The rule for the list's entries. With `jsonld`, it names their type."""
    link: Rule | None = None
    """The rule for an entry's URL. Without it or `fetch`, all fields come from the entry."""
    id: Rule | None = None
    """The rule for an entry's id."""
    version: Rule | None = None
    """The rule for something in an entry that changes when its item does."""
    next: Rule | None = None
    """The rule for the next page's URL."""
    cursor: Rule | None = None
    """The rule for the next `{cursor}`."""
    total: Rule | None = None
    """The rule for the number of items, to show progress."""
    first_page: int = Field(default=1, ge=0)
    """The first `{page}`."""
    page_step: int = Field(default=1, ge=1)
    """What `{page}` grows by. For offsets, use the page size."""

    @property
    def is_numbered(self) -> bool:
        return "{page}" in self.start

    @model_validator(mode="after")
    def _pages_one_way(self) -> Self:
        _check_placeholders("list", self.start, {"page", "cursor"})
        if (self.cursor is None) == ("{cursor}" in self.start):
            raise ValueError("`cursor` and {cursor} in `list` go together")
        if self.is_numbered + bool(self.cursor) + bool(self.next) > 1:
            raise ValueError("page by one of {page}, {cursor} and `next`")
        return self


def _discovery_kind(value: object) -> str | None:
    if isinstance(value, Section):
        return "<sitemap>" if isinstance(value, SitemapDiscovery) else "<list>"
    keys = value if isinstance(value, dict) else {}
    return next((f"<{key}>" for key in ("sitemap", "list") if key in keys), None)


class Recipe(Section):
    version: Literal[1] = 1
    """The version of the recipe format."""
    kind: RecipeKind
    """`directory` or `catalogue`."""
    description: str = ""
    """A line about the recipe."""
    base_url: BaseUrl | None = None
    """The site, to which URLs that start with `/` are added."""
    licence: str | None = None
    """The licence to record with a directory's listings."""
    headers: dict[_HeaderName, _HeaderValue] = Field(default_factory=dict)
    """Headers for that site alone. `${SCRAPE_ASSETS_SECRET_NAME}` is filled in from the environment
    or `.env`."""
    discover: Annotated[
        Annotated[SitemapDiscovery, Tag("<sitemap>")] | Annotated[ListDiscovery, Tag("<list>")],
        Discriminator(
            _discovery_kind,
            custom_error_type="discovery_kind",
            custom_error_message="needs one of the keys sitemap, list",
        ),
    ]
    """The sitemap or list that leads to the items."""
    fetch: _Url | None = None
    """An item's URL, with `{id}` for the id that its list entry gives."""
    jsonld_type: Annotated[tuple[str, ...], OneOrMany] = ()
    """The schema.org types that `jsonld` rules read. `LocalBusiness` covers any organisation."""
    items_per_page: Literal["one", "any"] = "one"
    """With `any`, each object of `jsonld_type` on a page is an item."""
    fields: dict[_FieldName, FieldRule] = Field(min_length=1, max_length=200)
    """Up to 200 rules, by the field's lower-case name."""

    @property
    def has_item_pages(self) -> bool:
        return not isinstance(self.discover, ListDiscovery) or bool(
            self.discover.link or self.fetch
        )

    @cached_property
    def list_fields(self) -> dict[str, FieldRule]:
        return {
            name: rule
            for name, rule in self.fields.items()
            if rule.origin == "list" or not self.has_item_pages
        }

    @cached_property
    def page_fields(self) -> dict[str, FieldRule]:
        return {name: rule for name, rule in self.fields.items() if name not in self.list_fields}

    @cached_property
    def reading_digest(self) -> str:
        """Changes when the same page would be read differently."""
        reading = {"fields", "jsonld_type", "items_per_page"}
        text = self.model_dump_json(include=reading, exclude_defaults=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @model_validator(mode="after")
    def _fetches_what_it_discovers(self) -> Self:
        listing = self.discover if isinstance(self.discover, ListDiscovery) else None
        if self.fetch:
            _check_placeholders("fetch", self.fetch, {"id"})
            if not (listing and listing.id and "{id}" in self.fetch) or listing.link:
                raise ValueError("fetch: needs {id} and `discover.id`, and no `discover.link`")
        if self.list_fields and not listing:
            raise ValueError("`from: list` needs `discover.list`")
        if self.items_per_page == "any" and not self.jsonld_type:
            raise ValueError("`items_per_page: any` needs a `jsonld_type`")
        return self

    @model_validator(mode="after")
    def _has_usable_fields(self) -> Self:
        for name, rule in self.page_fields.items():
            if rule.jsonld and not self.jsonld_type:
                raise ValueError(f"fields.{name}: `jsonld` needs a `jsonld_type`, such as Product")
        if self.kind == RecipeKind.DIRECTORY and "name" not in self.fields:
            raise ValueError("fields: a directory needs a `name`")
        if self.kind == RecipeKind.CATALOGUE and (taken := {*self.fields} & {*_RESERVED_FIELDS}):
            raise ValueError(f"fields.{min(taken)}: every item has this column: use another name")
        return self

    @model_validator(mode="after")
    def _names_only_its_secrets(self) -> Self:
        for header, value in self.headers.items():
            if not all(name.startswith(SECRET_PREFIX) for name in SECRET.findall(value)):
                raise ValueError(f"headers.{header}: a variable must start with {SECRET_PREFIX}")
        return self


def _check_placeholders(key: str, url: str, known: set[str]) -> None:
    if unknown := set(_PLACEHOLDER.findall(url)) - known:
        choices = " or ".join(f"{{{name}}}" for name in sorted(known))
        raise ValueError(f"{key}: {{{min(unknown)}}} is unknown: use {choices}")


def parse_recipe(fields: object, *, origin: str = "recipe") -> Recipe:
    try:
        return Recipe.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{origin}: {describe_problems(error)}") from None
