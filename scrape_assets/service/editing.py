"""Creating and changing campaigns without running them."""

from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from scrape_assets.core.campaign.model import Campaign, field_problems, parse_campaign, slug_from
from scrape_assets.core.campaign.options import Schedule
from scrape_assets.core.campaign.templates import template_named
from scrape_assets.core.campaign.yaml_file import with_absolute_paths
from scrape_assets.core.errors import ConflictError, FieldError, InputError
from scrape_assets.operations.campaigns import check_kind, check_sources, save_campaign
from scrape_assets.operations.store import Store


def create_campaign(store: Store, campaign: Campaign) -> None:
    _check_new_sources(store, campaign, None)
    with store.home.lock("campaigns"):
        if store.campaigns.exists(campaign.name):
            raise ConflictError(f"there is already a campaign named {campaign.name!r}")
        save_campaign(store, campaign)


def replace_campaign(store: Store, slug: str, campaign: Campaign) -> None:
    """A run that is going keeps the settings that it began with."""
    earlier = loadable(store, slug)
    if campaign.name != slug:
        raise FieldError(("name", f"must stay {slug!r}: a campaign cannot be renamed"))
    _check_new_sources(store, campaign, earlier)
    with store.home.lock("campaigns"):
        store.campaigns.require(slug)
        save_campaign(store, campaign)


def schedule_campaign(store: Store, slug: str, schedule: Schedule | None) -> None:
    with store.home.lock("campaigns"):
        save_campaign(store, store.campaigns.load(slug).model_copy(update={"schedule": schedule}))
        store.stopped_schedules.remove(slug)


def suggest_name(store: Store, words: str) -> str:
    """A name that no campaign has, made of words in any script."""
    try:
        stem = slug_from(words)
    except InputError:
        stem = "campaign"
    numbered = (f"{stem[:56].rstrip('-_')}-{number}" for number in count(2))
    return next(name for name in chain([stem], numbered) if not store.campaigns.exists(name))


def loadable(store: Store, slug: str) -> Campaign | None:
    """An existing campaign, or None if its file is broken."""
    store.campaigns.require(slug)
    return store.campaigns.readable(slug)


def from_template(
    key: str, *, places: Sequence[str], name: str | None, region: str | None
) -> Campaign:
    template = template_named(key)
    settings = template.model_dump(exclude={"key", "title", "description", "find"})
    name = slug_from(" ".join([key, *places[:1]])) if name is None else name
    sources = [{"find": template.find, "in": places}]
    try:
        return Campaign.model_validate(
            {"name": name, "region": region, "sources": sources, **settings}
        )
    except ValidationError as error:
        raise FieldError(*field_problems(error.errors())) from None


def with_changes(campaign: Campaign, changes: Mapping[str, object]) -> Campaign:
    """`campaign` with keys such as `sources.0.radius_km` set. None restores a default."""
    fields = campaign.model_dump(mode="json")
    for dotted, value in changes.items():
        try:
            _set(fields, dotted.split("."), value)
        except (TypeError, ValueError, LookupError):
            raise FieldError((dotted, "there is no such key")) from None
    return parse_campaign(with_absolute_paths(fields, Path.cwd()), origin=campaign.name)


def _set(section: Any, keys: Sequence[str], value: object) -> None:
    key, *inner = keys
    at = int(key) if isinstance(section, list) else key
    if value is not None and isinstance(section, list) and at == len(section):
        section.append({})
    if value is not None and isinstance(section, dict) and section.get(at) is None:
        section[at] = {}
    if inner:
        _set(section[at], inner, value)
    elif value is None:
        del section[at]
    else:
        section[at] = value


def _check_new_sources(store: Store, campaign: Campaign, earlier: Campaign | None) -> None:
    for index, source in enumerate(campaign.sources):
        if earlier and source in earlier.sources and campaign.region == earlier.region:
            continue
        try:
            check_sources(store.settings, campaign.model_copy(update={"sources": (source,)}))
        except InputError as error:
            field = f"sources.{index}" + (f".{error.key}" if error.key else "")
            raise FieldError((field, str(error))) from None
    if earlier is None or campaign.sources != earlier.sources:
        try:
            check_kind(store, campaign)
        except InputError as error:
            raise FieldError(("sources", str(error))) from None
