"""Fetches and reads the discovered items, storing each as soon as it is done."""

import asyncio
import time
from collections import Counter, deque
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, cast

from scrape_assets.core.errors import AbortError
from scrape_assets.net.pacing import FAILURES_TO_OPEN
from scrape_assets.net.session import Fetched, Validators
from scrape_assets.net.traffic import Traffic
from scrape_assets.pipeline.recipes.discovery import Discovery, PartialListError
from scrape_assets.pipeline.recipes.failures import Cause, Failure, Streak
from scrape_assets.pipeline.recipes.fetcher import Fetcher, page_of
from scrape_assets.pipeline.recipes.harvest_store import HarvestStore, Visit
from scrape_assets.pipeline.recipes.model import Recipe
from scrape_assets.pipeline.recipes.reading import (
    Found,
    Values,
    item_id_of,
    links_within,
    problem_with,
    read_items,
    values_of,
)
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.frames import redact_value

RETRY_SECONDS = (1.0, 2.0, 4.0)


@dataclass(frozen=True, kw_only=True)
class Plan:
    recipe: Recipe
    site: RecipeSite
    limit: int | None
    max_failures: int
    started_at: float
    fresh_since: float
    forgotten: Blocklist


@dataclass
class HarvestOutcome:
    """Filled in as the harvest goes, so that another thread can show its progress."""

    keys: dict[str, None] = field(default_factory=dict)
    """Of the pages that were visited or still fresh, in order."""
    skipped: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The URL and the reason of those that failed."""
    item_ids: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)
    expected: int | None = None
    gaps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    abort: str | None = None
    traffic: Traffic = field(default_factory=Traffic)

    @property
    def is_whole(self) -> bool:
        """Whether discovery was complete, so that a missing item has really been removed."""
        return not (self.abort or self.gaps)


@dataclass(frozen=True, slots=True)
class _Retry:
    found: Found
    failure: Failure
    attempts: int
    due: float


class Visits:
    def __init__(
        self, plan: Plan, fetcher: Fetcher, store: HarvestStore, outcome: HarvestOutcome
    ) -> None:
        self._plan, self._recipe = plan, plan.recipe
        self._fetcher, self._store, self._outcome = fetcher, store, outcome
        self._discovery = Discovery(
            plan.recipe, fetcher, store, started_at=plan.started_at, forgotten=plan.forgotten
        )
        self._streak = Streak(plan.max_failures)
        self._retries: deque[_Retry] = deque()
        # Stored only once the streak is over: a stored failure no longer counts towards one.
        self._failed: dict[str, Visit] = {}
        self._last_failure: Failure | None = None
        self._unanswered = 0

    async def run(self) -> None:
        """Raises `AbortError` when going on is useless. What was read is stored either way."""
        try:
            await self._take_all()
        finally:
            self._outcome.gaps += self._discovery.gaps
            self._outcome.notes += self._discovery.notes
        if self._last_failure and not self._outcome.counts.total():
            raise self._last_failure.abort("every item")
        self._end_streak()
        self._store.drop_list_pages()

    async def _take_all(self) -> None:
        outcome, discovery = self._outcome, self._discovery
        # Otherwise the whole list comes first: it gives the total, and has no time to shift.
        is_piecemeal = self._plan.limit or not self._recipe.has_item_pages
        waiting: list[Found] = []
        broken = None
        try:
            async with aclosing(discovery.found()) as every:
                async for found in every:
                    outcome.expected = discovery.total or len(waiting) or None
                    if not (is_piecemeal or discovery.is_walking):
                        waiting.append(found)
                    elif await self._take(found):
                        break
        except PartialListError as error:
            broken = error
        outcome.expected = len(outcome.keys) + len(waiting)
        for found in waiting:
            await self._take(found)
        await self._retry_all()
        if broken:
            raise broken

    async def _take(self, found: Found) -> bool:
        """Deal with one item, and say whether the limit is reached."""
        while self._retries and not self._unanswered and self._retries[0].due <= time.monotonic():
            await self._retry()
        await self._begin(found)
        limit, ids = self._plan.limit, self._outcome.item_ids
        if self._discovery.is_walking or (limit and len(ids) + len(self._retries) >= limit):
            await self._retry_all()
        return limit is not None and len(ids) >= limit

    async def _begin(self, found: Found) -> None:
        # Yield to the event loop, so that a long run of stored items can be cancelled.
        await asyncio.sleep(0)
        forgotten = self._plan.forgotten
        if forgotten and (forgotten.found_in(found.url) or forgotten.found_in(found.key)):
            return
        self._outcome.keys[found.key] = None
        earlier = self._store.visit(found.key)
        if found.problem:
            self._count(found, Failure(Cause.LAYOUT, found.problem))
            self._fail(found, Failure(Cause.LAYOUT, found.problem))
        elif not self._recipe.has_item_pages:
            self._succeed(found, self._new_visit(found, items=[{}]), "read")
        elif earlier and self._is_fresh(found, earlier):
            relisted = self._with_list_values(found, earlier)
            if relisted != earlier:
                self._store.save_visit(found.key, relisted)
            self._note(found, relisted)
            self._outcome.counts["fresh"] += 1
        else:
            await self._attempt(found, 1)

    def _is_fresh(self, found: Found, earlier: Visit) -> bool:
        if not self._is_comparable(found, earlier) or earlier.version != found.version:
            return False
        is_settled = earlier.problem is None or earlier.is_gone
        # Without a sitemap, only a page's own links can show what is new.
        may_last = is_settled and not (self._discovery.is_walking and len(earlier.items) != 1)
        return earlier.tried_at >= (self._plan.fresh_since if may_last else self._plan.started_at)

    def _is_comparable(self, found: Found, earlier: Visit) -> bool:
        return earlier.reading == self._recipe.reading_digest and earlier.url == found.url

    async def _retry(self) -> None:
        retry = self._retries.popleft()
        if self._unanswered >= FAILURES_TO_OPEN:
            self._fail(retry.found, retry.failure)
            return
        await asyncio.sleep(retry.due - time.monotonic())
        self._outcome.traffic.retried += retry.attempts == 1
        await self._attempt(retry.found, retry.attempts + 1)

    async def _retry_all(self) -> None:
        while self._retries:
            await self._retry()

    async def _attempt(self, found: Found, number: int) -> None:
        earlier = self._store.visit(found.key)
        usable = earlier if earlier and self._is_comparable(found, earlier) else None
        validators = Validators(*usable.validators) if usable and usable.validators else None
        fetched = await self._fetcher.item_page(found.url, validators)
        self._note_answer(fetched)
        if usable and fetched.is_unchanged:
            confirmed = {"items": usable.items, "links": usable.links}
            visit = self._new_visit(found, **confirmed, validators=usable.validators)
            self._succeed(found, visit, "unchanged")
            return
        result = Failure.of(fetched.error) if fetched.error else self._read(found, fetched, earlier)
        if isinstance(result, Visit):
            self._outcome.traffic.recovered += number > 1
            self._succeed(found, result, "read")
            return
        if number == 1:
            self._count(found, result)
        if result.is_temporary and number <= len(RETRY_SECONDS):
            due = time.monotonic() + RETRY_SECONDS[number - 1]
            self._retries.append(_Retry(found, result, number, due))
        else:
            self._fail(found, result)

    def _note_answer(self, fetched: Fetched) -> None:
        if fetched.error and fetched.error.temporary:
            self._unanswered += 1
            return
        self._unanswered = 0
        if not fetched.error:
            self._streak.rule_out(Cause.AUTHENTICATION, Cause.BLOCK, Cause.OUTAGE)
        elif fetched.http_status:
            self._streak.rule_out(Cause.OUTAGE)

    def _read(self, found: Found, fetched: Fetched, earlier: Visit | None) -> Visit | Failure:
        page, site = page_of(fetched), self._plan.site
        readings = read_items(page, self._recipe, site)
        problems = [problem_with(each, self._recipe) for each in readings]
        if problems and all(problems):
            return Failure(Cause.LAYOUT, str(problems[0]))
        if not readings and earlier and earlier.items and self._is_comparable(found, earlier):
            types = " or ".join(self._recipe.jsonld_type)
            return Failure(Cause.LAYOUT, f"the {types} markup is no longer found")
        etag, modified = fetched.headers.get("etag"), fetched.headers.get("last-modified")
        return self._new_visit(
            found,
            items=[
                values_of(each) for each, bad in zip(readings, problems, strict=True) if not bad
            ],
            links=self._redacted(links_within(page, site)) if self._discovery.is_walking else [],
            validators=(fetched.url, etag, modified) if etag or modified else None,
        )

    def _new_visit(self, found: Found, **content: Any) -> Visit:
        now, reading = time.time(), self._recipe.reading_digest
        times = {"tried_at": now, "fetched_at": now}
        return Visit(url=found.url, version=found.version, reading=reading, **times | content)

    def _with_list_values(self, found: Found, visit: Visit) -> Visit:
        every = ({**item, **found.values} for item in visit.items)
        items: list[Values] = [
            {name: each.get(name) for name in self._recipe.fields} for each in every
        ]
        return replace(visit, items=self._redacted(items))

    def _redacted(self, values: list[Any]) -> list[Any]:
        forgotten = self._plan.forgotten
        return cast(list[Any], redact_value(values, forgotten)) if forgotten else values

    def _succeed(self, found: Found, visit: Visit, how: str) -> None:
        visit = self._with_list_values(found, visit)
        self._store.save_visit(found.key, visit)
        self._note(found, visit)
        self._outcome.counts[how] += 1
        if visit.items:
            self._end_streak()

    def _note(self, found: Found, visit: Visit) -> None:
        ids = (item_id_of(item, found.key, self._recipe) for item in visit.items)
        self._outcome.item_ids.update(ids)
        if visit.problem:
            self._outcome.skipped[found.key] = (found.url, visit.problem)

    def _count(self, found: Found, failure: Failure) -> None:
        earlier = self._store.visit(found.key)
        # A rerun mostly retries earlier failures, so a repeated one does not count.
        if not (
            earlier and earlier.problem == failure.reason and self._is_comparable(found, earlier)
        ):
            try:
                self._streak.add(failure)
            except AbortError:
                self._outcome.skipped[found.key] = (found.url, failure.reason)
                raise

    def _fail(self, found: Found, failure: Failure) -> None:
        visit = self._new_visit(found, problem=failure.reason, is_gone=failure.is_gone)
        earlier = self._store.visit(found.key)
        if earlier and not failure.is_gone:
            visit = replace(
                visit, fetched_at=earlier.fetched_at, items=earlier.items, links=earlier.links
            )
        self._note(found, visit)
        if failure.is_gone:
            self._store.save_visit(found.key, visit)
        else:
            self._failed[found.key], self._last_failure = visit, failure

    def _end_streak(self) -> None:
        self._streak.rule_out(*Cause)
        for key, visit in self._failed.items():
            self._store.save_visit(key, visit)
        self._failed.clear()
