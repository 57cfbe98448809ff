"""The catalogue stage: merges a harvest into the items that the campaign already has."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import polars as pl

from scrape_assets.core.campaign.sources import RecipeSource
from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.core.wording import Phrase
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.recipes.files import CampaignKind, kind_of
from scrape_assets.pipeline.recipes.harvest import Harvest, harvest_source
from scrape_assets.pipeline.recipes.model import Recipe
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_FIELDS, CATALOGUE_ITEMS

_ITEMS_PER_FRAME = 500


def build_catalogue(run: RunContext, http: HttpClients) -> tuple[StageOutput, AbortError | None]:
    """The campaign's whole partition, and the error to end the run with once that is stored."""
    source = run.campaign.sources[0]
    if not isinstance(source, RecipeSource) or kind_of(run.campaign) != CampaignKind.CATALOGUE:
        raise InputError(f"{run.campaign.name} builds leads, not a catalogue")
    harvest = harvest_source(run, source, http)
    rows, changes = _upserted(run, harvest)
    for reason, count in Counter(row.reason for row in harvest.skipped).most_common():
        run.add_message(f"Skipped {count:,} {Phrase.SEE_QUARANTINE}: {reason}")
    output = StageOutput(
        rows,
        {CATALOGUE_FIELDS: _fields(harvest.plan.recipe, rows["data"])},
        rejected=harvest.skipped,
        report={"items": rows.height, **changes, **harvest.report},
    )
    if why := harvest.outcome.abort:
        return output, AbortError(f"{why}. The {rows.height:,} items stored so far are kept")
    return output, None


def _rows(run: RunContext, harvest: Harvest) -> Iterator[dict[str, object]]:
    for item in harvest.items():
        yield {
            "item_id": item.item_id,
            "url": item.url,
            "data": json.dumps(item.values, ensure_ascii=False),
            "completeness": round(item.completeness, 4),
            "fetched_at": item.fetched_at,
            "last_seen": run.started_at,
        }


def _upserted(run: RunContext, harvest: Harvest) -> tuple[pl.DataFrame, dict[str, int]]:
    every, frames = _rows(run, harvest), [CATALOGUE_ITEMS.frame()]
    while batch := list(islice(every, _ITEMS_PER_FRAME)):
        frames.append(CATALOGUE_ITEMS.frame(batch))
    rows = pl.concat(frames).unique("item_id", keep="first", maintain_order=True)
    stored = run.warehouse.read(CATALOGUE_ITEMS, run.campaign.name)
    if run.options.offline and not stored.is_empty():
        # Nothing was seen, so nothing is dated anew.
        return stored, {"items_new": 0, "items_missed": 0, "items_dropped": 0}
    first_seen = rows.select("item_id").join(
        stored, on="item_id", how="left", maintain_order="left"
    )["first_seen"]
    rows = rows.with_columns(first_seen=first_seen.fill_null(rows["last_seen"]))
    missed = stored.join(rows, on="item_id", how="anti", maintain_order="left")
    recipe = harvest.plan.recipe
    has_own_pages = recipe.has_item_pages and recipe.items_per_page == "one"
    # A page that now gives another id no longer holds the item that it gave before.
    replaced = rows["url"].to_list() if has_own_pages else []
    kept = missed.filter(~pl.col("url").is_in([*harvest.gone(), *replaced]))
    is_whole = harvest.outcome.is_whole
    if run.options.replace and is_whole:
        kept = kept.clear()
    elif kept.height and is_whole:
        run.add_message(
            f"{kept.height:,} earlier items were not found this time; {Phrase.REPLACE} drops them"
        )
    changes = {
        "items_new": first_seen.null_count(),
        "items_missed": kept.height,
        "items_dropped": missed.height - kept.height,
    }
    return pl.concat([rows, kept]), changes


def _fields(recipe: Recipe, data: pl.Series) -> pl.DataFrame:
    filled = Counter(
        name for text in data for name, value in json.loads(text).items() if value is not None
    )
    return CATALOGUE_FIELDS.frame(
        {
            "position": position,
            "name": name,
            "type": rule.type.value,
            "many": rule.many,
            "required": rule.required,
            "filled": filled[name],
        }
        for position, (name, rule) in enumerate(recipe.fields.items(), start=1)
    )
