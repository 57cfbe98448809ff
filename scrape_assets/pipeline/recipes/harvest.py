"""Harvests a recipe source, for a catalogue and for a directory's listings alike."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from scrape_assets.core.campaign.sources import RecipeSource
from scrape_assets.core.errors import AbortError
from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.sqlite import dropping_damaged
from scrape_assets.core.wording import Phrase
from scrape_assets.net.client import Client
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.recipes.fetcher import Fetcher, headers_of, open_session
from scrape_assets.pipeline.recipes.files import load_recipe
from scrape_assets.pipeline.recipes.harvest_store import HarvestStore, harvest_path
from scrape_assets.pipeline.recipes.reading import Values, digest_of, item_id_of
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.pipeline.recipes.visits import HarvestOutcome, Plan, Visits
from scrape_assets.pipeline.run import RunContext
from scrape_assets.pipeline.workers import Tick, work_shards
from scrape_assets.suppression.suppressions import forgotten

_TICK_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Item:
    item_id: str
    url: str
    values: Values
    fetched_at: datetime

    @property
    def completeness(self) -> float:
        return sum(value is not None for value in self.values.values()) / len(self.values)


@dataclass(frozen=True)
class Harvest:
    """The result of harvesting one source. Its items stay in the store until they are asked for."""

    plan: Plan
    outcome: HarvestOutcome
    path: Path
    source_key: str
    seconds: float = 0

    def open_store(self) -> HarvestStore:
        return HarvestStore(self.path, self.source_key)

    def items(self) -> Iterator[Item]:
        """In the order found. An item that is on several pages comes once for each."""
        ids: set[str] = set()
        with self.open_store() as store:
            for key in self.outcome.keys:
                visit = store.visit(key)
                for values in visit.items if visit else ():
                    item_id = item_id_of(values, key, self.plan.recipe)
                    if visit and (item_id in ids or len(ids) != self.plan.limit):
                        ids.add(item_id)
                        fetched_at = datetime.fromtimestamp(visit.fetched_at, UTC)
                        yield Item(item_id, visit.url, values, fetched_at)

    def gone(self) -> list[str]:
        """The URLs at which the site says there is nothing."""
        with self.open_store() as store:
            visits = map(store.visit, self.outcome.skipped)
            return [visit.url for visit in visits if visit and visit.is_gone]

    @property
    def skipped(self) -> list[RejectedRow]:
        return [RejectedRow(reason, {"url": url}) for url, reason in self.outcome.skipped.values()]

    @property
    def report(self) -> dict[str, int | float | str]:
        outcome = self.outcome
        return {
            "pages_found": len(outcome.keys),
            **{f"pages_{how}": outcome.counts[how] for how in ("read", "unchanged", "fresh")},
            "pages_skipped": len(outcome.skipped),
            "seconds": round(self.seconds, 2),
            **outcome.traffic.figures(),
        }


def harvest_source(run: RunContext, source: RecipeSource, http: HttpClients) -> Harvest:
    """An abort is not raised but left in the outcome, since what was read is to be kept."""
    harvest = dropping_damaged(lambda: _harvest(run, source, http), run.add_message)
    outcome = harvest.outcome
    for note in outcome.notes:
        run.add_message(note)
    for gap in dict.fromkeys(outcome.gaps):
        run.add_message(f"Items may be missing: {gap}.")
    if not (outcome.item_ids or outcome.abort or run.options.offline):
        run.add_message(
            f"{source.name} found no items on {len(outcome.keys):,} pages. {Phrase.RECIPE_TEST}."
        )
    return harvest


def _harvest(run: RunContext, source: RecipeSource, http: HttpClients) -> Harvest:
    started, plan, outcome = time.monotonic(), _plan(run, source), HarvestOutcome()
    path = harvest_path(run.home, run.campaign.name)
    key = digest_of([source.recipe, plan.site.base])
    harvest = Harvest(plan, outcome, path, key)
    if run.options.offline:
        with harvest.open_store() as store:
            outcome.keys = dict.fromkeys(store.keys())
            for page in outcome.keys:
                if (visit := store.visit(page)) and visit.problem:
                    outcome.skipped[page] = (visit.url, visit.problem)
        return harvest
    headers = headers_of(plan.recipe)

    def work(_: Harvest, tick: Tick) -> None:
        with harvest.open_store() as store, http.for_sites() as client:
            outcome.traffic = client.traffic
            asyncio.run(_visit(harvest, client, headers, store, tick))
            if run.options.replace and outcome.is_whole:
                store.keep_only(outcome.keys)

    def show_progress(_: int) -> None:
        if plan.limit:
            run.progress(min(len(outcome.item_ids), plan.limit), plan.limit)
        else:
            run.progress(len(outcome.keys), outcome.expected)

    work_shards(work, [harvest], show_progress)
    return Harvest(plan, outcome, path, key, time.monotonic() - started)


def _plan(run: RunContext, source: RecipeSource) -> Plan:
    recipe = load_recipe(source.recipe)
    return Plan(
        recipe=recipe,
        site=RecipeSite.of(recipe, source.base_url),
        limit=source.limit,
        max_failures=source.max_failures,
        started_at=run.started_at.timestamp(),
        fresh_since=run.fresh_since(run.campaign.crawl.fresh_days),
        forgotten=forgotten(run.warehouse),
    )


async def _visit(
    harvest: Harvest, client: Client, headers: dict[str, str], store: HarvestStore, tick: Tick
) -> None:
    plan = harvest.plan
    with open_session(client, plan.site, plan.forgotten) as session:
        visits = Visits(plan, Fetcher(session, plan.site, headers), store, harvest.outcome)
        task = asyncio.create_task(visits.run())
        try:
            while not task.done():
                await asyncio.wait([task], timeout=_TICK_SECONDS)
                tick(0)
            task.result()
        except AbortError as error:
            harvest.outcome.abort = str(error)
        finally:
            task.cancel()
            await asyncio.wait([task])
