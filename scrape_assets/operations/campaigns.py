"""Turning what a user names into a campaign, checking it, and saving it."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from scrape_assets.core.campaign.model import (
    SLUG,
    Campaign,
    Source,
    checked_slug,
    parse_campaign,
    slug_from,
)
from scrape_assets.core.campaign.sources import FileSource, RecipeSource, SearchSource
from scrape_assets.core.campaign.yaml_file import read_campaign_fields, with_absolute_paths
from scrape_assets.core.errors import InputError, blaming
from scrape_assets.core.normalise.websites import normalise_url
from scrape_assets.core.settings import Settings
from scrape_assets.core.urls import site_of
from scrape_assets.operations.store import Store
from scrape_assets.operations.uploads import Uploads
from scrape_assets.pipeline.listings.files.reader import preview_file
from scrape_assets.pipeline.listings.search import check_search
from scrape_assets.pipeline.listings.succession import refuse_lost_names, successor
from scrape_assets.pipeline.recipes.files import built_kind, kind_of, load_recipe
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.warehouse.database import Warehouse

Fields = Mapping[str, Any]
# The keys that say which input a source is, as opposed to how it is read.
_IDENTITY = ("file", "find", "in", "bbox", "source", "recipe", "base_url")


def campaign_named(
    store: Store, target: str, *, name: str | None, changes: Fields, source_changes: Fields
) -> Campaign:
    """The campaign for a listings file, a campaign file or a slug, with the user's changes."""
    if target.lower().startswith(("http://", "https://")):
        return campaign_for_sites(store, [target], name=name, changes=changes)
    path = Path(target).expanduser()
    is_slug = bool(SLUG.fullmatch(target))
    if is_slug and store.campaigns.exists(target) and not path.is_file():
        fields = _fields(store.campaigns.load(target))
    elif path.suffix.lower() in (".yaml", ".yml"):
        fields = _from_campaign_file(store, path.resolve(), name)
    elif is_slug and not path.exists():
        raise InputError(f"there is no file and no campaign named {target!r}")
    else:
        source = {"file": str(path.resolve()), **source_changes}
        return campaign_for_sources(store, [source], label=path.stem, name=name, changes=changes)
    if name is not None:
        fields["name"] = checked_slug(name)
    if source_changes and isinstance(sources := fields.get("sources"), list):
        fields["sources"] = [{**source, **source_changes} for source in sources]
    return parse_campaign({**fields, **changes}, origin=target)


def campaign_for_sites(
    store: Store, urls: Sequence[str], *, name: str | None, changes: Fields
) -> Campaign:
    """The campaign of some web addresses, which are kept as a file among the uploads."""
    sites = [normalise_url(url) for url in urls]
    if None in sites:
        raise InputError(f"{urls[sites.index(None)][:80]!r} is not a web address")
    label = site_of(str(sites[0])).replace(".", "-")
    content = "".join(f"{site}\n" for site in sites).encode()
    # The same addresses make the same file, so that the same command runs the same campaign.
    path = Uploads(store.home).add("sites.txt", BytesIO(content), sha256(content).hexdigest()[:32])
    sources = [{"file": str(path)}]
    return campaign_for_sources(store, sources, label=label, name=name, changes=changes)


def campaign_for_search(
    store: Store, searches: Sequence[Fields], *, name: str | None, changes: Fields
) -> Campaign:
    (first, *_) = parse_campaign({"name": "search", "sources": searches}, origin="search").sources
    label = first.title if isinstance(first, SearchSource) else "search"
    return campaign_for_sources(store, searches, label=label, name=name, changes=changes)


def campaign_for_recipe(
    store: Store, source: Fields, *, name: str | None, changes: Fields
) -> Campaign:
    anchored = with_absolute_paths(dict(source), Path.cwd())
    load_recipe(anchored["recipe"])
    label = Path(anchored["recipe"]).stem
    return campaign_for_sources(store, [anchored], label=label, name=name, changes=changes)


def campaign_for_sources(
    store: Store, sources: Sequence[Fields], *, label: str, name: str | None, changes: Fields
) -> Campaign:
    """The campaign with these sources. An existing one keeps its other settings and sources."""
    slug = slug_from(label) if name is None else checked_slug(name)
    fields = {"name": slug, "sources": sources, **changes}
    campaign = parse_campaign(fields, origin="options")
    if not store.campaigns.exists(slug):
        return campaign
    earlier = store.campaigns.load(slug)
    kept, known = _fields(earlier)["sources"], _inputs(earlier)
    rivals = _rivals(earlier, campaign.sources[0])
    if [known[at] for at in rivals] == _inputs(campaign):
        sources = [{**kept[at], **given} for at, given in zip(rivals, sources, strict=True)]
    elif name is None:
        # A mistyped path is the likelier mistake, and has the more useful message.
        check_sources(store.settings, campaign)
        raise _taken(slug)
    elif rivals and isinstance(newer := campaign.sources[0], FileSource):
        older = FileSource.model_validate(kept[rivals[0]])
        heir = successor(newer, older, campaign.region or earlier.region)
        sources = [heir.model_dump(mode="json")]
    others = [source for at, source in enumerate(kept) if at not in rivals]
    place = rivals[0] if rivals else len(others)
    fields["sources"] = [*others[:place], *sources, *others[place:]]
    return parse_campaign({**_fields(earlier), **fields}, origin="options")


def _rivals(campaign: Campaign, new: Source) -> list[int]:
    """The positions of the sources whose place `new` takes.

    Those are of its kind, and have its name or are the only ones. With several to choose from,
    nothing is replaced.
    """

    def names(source: Source) -> tuple[str, str]:
        if isinstance(source, FileSource):
            return source.label, source.file.name
        # One search may go to several services.
        return source.title, source.title

    kin = {at: names(each) for at, each in enumerate(campaign.sources) if type(each) is type(new)}
    for level, name in enumerate(names(new)):
        if len({each for each in kin.values() if each[level] == name}) == 1:
            return [at for at, each in kin.items() if each[level] == name]
    return list(kin) if len(set(kin.values())) == 1 else []


def check_sources(
    settings: Settings, campaign: Campaign, warehouse: Warehouse | None = None
) -> None:
    """Refuse, before a run starts, an input that it could not read.

    With a `warehouse`, also refuse a file that would take the stored listings' names away.
    """
    for source in campaign.sources:
        if isinstance(source, FileSource):
            preview = preview_file(source, region=campaign.region)
            if warehouse and preview.mapping and "name" not in preview.mapping:
                refuse_lost_names(warehouse, campaign, source)
        elif isinstance(source, RecipeSource):
            recipe = load_recipe(source.recipe)
            with blaming("base_url"):
                RecipeSite.of(recipe, source.base_url)
        else:
            check_search(source, region=campaign.region, settings=settings)


def check_kind(store: Store, campaign: Campaign) -> None:
    """Refuse a mix of leads and a catalogue's items under one name."""
    kind = kind_of(campaign)
    if store.campaigns.exists(campaign.name):
        built = built_kind(store.warehouse, campaign.name)
        if built not in (None, kind):
            raise InputError(f"{campaign.name} is a {built} campaign: give this one another name")


def check_and_save(store: Store, campaign: Campaign) -> None:
    """For a campaign that is about to run."""
    check_sources(store.settings, campaign, store.warehouse)
    check_kind(store, campaign)
    save_campaign(store, campaign)


def save_campaign(store: Store, campaign: Campaign) -> None:
    """Save and audit a new or changed campaign. An unchanged file keeps the user's comments."""
    try:
        before = _fields(store.campaigns.load(campaign.name))
    except InputError:
        before = {}
    after = _fields(campaign)
    if changed := sorted(key for key in {*before, *after} if before.get(key) != after.get(key)):
        with store.warehouse.transaction() as session:
            action = "campaign_changed" if before else "campaign_created"
            session.audit(campaign.name, action, keys=changed)
            store.campaigns.save(campaign)


def _from_campaign_file(store: Store, path: Path, name: str | None) -> dict[str, Any]:
    fields = read_campaign_fields(path)
    is_named = name is not None or "name" in fields
    if not is_named:
        fields["name"] = slug_from(path.stem)
    campaign = parse_campaign({**fields, **({"name": name} if name else {})}, origin=str(path))
    if path == store.campaigns.path(campaign.name).resolve():
        return fields
    if not is_named and store.campaigns.exists(campaign.name):
        earlier = store.campaigns.load(campaign.name)
        if earlier.copied_from != path and _inputs(earlier) != _inputs(campaign):
            raise _taken(campaign.name)
    return {**fields, "copied_from": str(path)}


def _fields(campaign: Campaign) -> dict[str, Any]:
    return campaign.model_dump(mode="json", exclude_defaults=True)


def _inputs(campaign: Campaign) -> list[list[object]]:
    sources = (source.model_dump(mode="json") for source in campaign.sources)
    return [[source.get(key) for key in _IDENTITY] for source in sources]


def _taken(slug: str) -> InputError:
    return InputError(
        f"campaign {slug} belongs to another input: give a new name with --name,"
        f" or --name {slug} to run it with this input"
    )
