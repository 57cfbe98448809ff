"""A directory recipe as a source of listings."""

from collections.abc import Iterator

from scrape_assets.core.campaign.sources import RecipeSource
from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.core.normalise.given import GIVEN_SCHEMA, GivenBatch, given_frames
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.recipes.files import load_recipe
from scrape_assets.pipeline.recipes.harvest import harvest_source
from scrape_assets.pipeline.recipes.items import as_listing
from scrape_assets.pipeline.recipes.model import RecipeKind
from scrape_assets.pipeline.run import RunContext


def directory_batches(
    run: RunContext, source: RecipeSource, http: HttpClients
) -> Iterator[GivenBatch]:
    if load_recipe(source.recipe).kind != RecipeKind.DIRECTORY:
        raise InputError(f"{source.name} harvests a catalogue, not listings")
    harvest = harvest_source(run, source, http)
    plan, outcome = harvest.plan, harvest.outcome
    if outcome.abort:
        raise AbortError(
            f"{outcome.abort}. The {len(outcome.item_ids):,} listings read so far are kept:"
            " run again to go on, or with --offline to use them"
        )
    if run.options.replace and not outcome.is_whole:
        raise AbortError(f"--replace would drop listings that were only missed: {outcome.gaps[0]}")
    if not run.options.offline:
        run.add_message(
            f"{source.name}: {len(outcome.item_ids):,} listings, from"
            f" {outcome.traffic.requests:,} requests in {harvest.seconds:,.0f} s"
        )
    listings = (as_listing(item, plan.recipe, plan.site) for item in harvest.items())
    yield from ((frame, []) for frame in given_frames(listings))
    yield GIVEN_SCHEMA.to_frame(), harvest.skipped
