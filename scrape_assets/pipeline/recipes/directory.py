"""A directory recipe as a source of listings."""

import json
import re
from collections.abc import Iterator

from scrape_assets.core.campaign.sources import RecipeSource
from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.core.listing import Coverage, Listing
from scrape_assets.core.normalise.given import GIVEN_SCHEMA, GivenBatch, given_frames
from scrape_assets.core.wording import Phrase
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.recipes.files import load_recipe
from scrape_assets.pipeline.recipes.harvest import Item, harvest_source
from scrape_assets.pipeline.recipes.model import ID_FIELD, Recipe, RecipeKind
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.pipeline.run import RunContext

_SCALARS = (
    *("name", "address", "city", "state", "postcode", "country", "category"),
    *("rating", "review_count", "latitude", "longitude"),
)
_CONTACTS = ("phone", "email", "website")
_SCHEME = re.compile(r"(?i)^(?:mailto|tel):([^?]*).*")


def directory_batches(
    run: RunContext, source: RecipeSource, http: HttpClients, coverage: Coverage
) -> Iterator[GivenBatch]:
    if load_recipe(source.recipe).kind != RecipeKind.DIRECTORY:
        raise InputError(f"{source.name} harvests a catalogue, not listings")
    harvest = harvest_source(run, source, http)
    plan, outcome = harvest.plan, harvest.outcome
    if outcome.abort:
        raise AbortError(
            f"{outcome.abort}. The {len(outcome.item_ids):,} listings read so far are kept:"
            f" run again to go on, or with {Phrase.OFFLINE} to use them"
        )
    if run.options.replace and not outcome.is_whole:
        raise AbortError(
            f"{Phrase.REPLACE} would drop listings that were only missed: {outcome.gaps[0]}"
        )
    coverage.is_whole = outcome.is_whole
    if not run.options.offline:
        run.add_message(
            f"{source.name}: {len(outcome.item_ids):,} listings, from"
            f" {outcome.traffic.requests:,} requests in {harvest.seconds:,.0f} s"
        )
    listings = (_as_listing(item, plan.recipe, plan.site) for item in harvest.items())
    yield from ((frame, []) for frame in given_frames(listings))
    yield GIVEN_SCHEMA.to_frame(), harvest.skipped


def _as_listing(item: Item, recipe: Recipe, site: RecipeSite) -> Listing:
    """Fields with other names than a listing's are carried along, as a file's columns are."""
    given = {name: value for name, value in item.values.items() if value is not None}
    every = {name: value if isinstance(value, list) else [value] for name, value in given.items()}
    phones, emails, websites = (
        [_SCHEME.sub(r"\1", str(each)) for each in every.get(name, ())] for name in _CONTACTS
    )
    extra = {
        name: "; ".join(each if isinstance(each, str) else json.dumps(each) for each in values)
        for name, values in every.items()
        if name not in (*_SCALARS, *_CONTACTS, ID_FIELD, "closed")
    }
    return Listing(
        source=site.host,
        source_id=item.item_id,
        licence=recipe.licence,
        **{name: every[name][0] for name in _SCALARS if name in every},
        phones=tuple(phones),
        emails=tuple(emails),
        # A member's page in the directory is not its website.
        websites=tuple(url for url in websites if not site.holds(site.moved(url))),
        closed=given.get("closed") is True,
        extra={**extra, "listing_url": item.url},
    )
