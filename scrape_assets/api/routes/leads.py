"""Leads, their evidence, their doubtful duplicates, and suppression."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.core.models import Record, Section
from scrape_assets.core.status import ContactKind
from scrape_assets.service import privacy
from scrape_assets.service.evidence import lead_evidence
from scrape_assets.service.lead_records import Evidence, LeadPage, LeadQuery, Paging, ReviewPage
from scrape_assets.service.leads import find_leads
from scrape_assets.service.reviews import merge_leads, review_page, split_leads

router = APIRouter(tags=["leads"])


class Decision(Section):
    decision: Literal["merge", "split"]
    first_id: str
    """A lead's id, or the id of one of its listings."""
    second_id: str


class SuppressRequest(Section):
    values: Annotated[list[str], Field(min_length=1, max_length=10_000)]
    """Emails, domains and phones."""
    region: str | None = None
    """The country of numbers without a code."""


class Suppressed(Record):
    added: int
    """How many were not listed before."""


class Suppression(Record):
    kind: ContactKind
    value: str | None
    """Null once it is forgotten."""
    suppressed_at: datetime


class SuppressionPage(Record):
    items: list[Suppression]
    total: int


@router.get("/campaigns/{name}/leads")
def list_leads(store: TheStore, name: Slug, query: Annotated[LeadQuery, Query()]) -> LeadPage:
    """A page of the leads that the last run published. Filters that are set must all hold."""
    return find_leads(store, name, query)


@router.get("/campaigns/{name}/leads/{lead_id}")
def get_evidence(store: TheStore, name: Slug, lead_id: str) -> Evidence:
    """A lead with the pages, snippets, verdicts, listings and score parts behind it."""
    return lead_evidence(store, name, lead_id)


@router.get("/campaigns/{name}/reviews")
def list_reviews(store: TheStore, name: Slug, paging: Annotated[Paging, Query()]) -> ReviewPage:
    """Pairs of leads that may be one business, and await a decision."""
    return review_page(store, name, paging)


@router.post("/campaigns/{name}/reviews", status_code=204)
def decide_review(store: TheStore, name: Slug, given: Decision) -> None:
    """Say that two leads or listings are one business, or are not. It holds from the next run."""
    store.campaigns.require(name)
    decide = merge_leads if given.decision == "merge" else split_leads
    decide(store.warehouse, name, given.first_id, given.second_id)


@router.get("/suppressions")
def list_suppressions(store: TheStore, paging: Annotated[Paging, Query()]) -> SuppressionPage:
    """Newest first."""
    rows = privacy.list_suppressions(store.warehouse)
    page = rows.slice(paging.offset, paging.limit).to_dicts()
    return SuppressionPage(items=[Suppression(**row) for row in page], total=rows.height)


@router.post("/suppressions")
def suppress(store: TheStore, given: SuppressRequest) -> Suppressed:
    """Keep contacts out of the lead routes and of every later export, in all campaigns."""
    named = privacy.read_contacts(store.warehouse, given.values, region=given.region)
    return Suppressed(added=privacy.suppress(store.warehouse, named.contacts))
