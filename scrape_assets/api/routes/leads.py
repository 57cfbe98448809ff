"""Leads, their changes, evidence and corrections, and their doubtful duplicates."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from scrape_assets.api.context import Slug, TheStore
from scrape_assets.core.models import Section
from scrape_assets.service import corrections, reviews
from scrape_assets.service.changes import Changes, latest_changes
from scrape_assets.service.evidence import lead_evidence
from scrape_assets.service.lead_records import (
    Evidence,
    Facets,
    LeadPage,
    LeadQuery,
    Paging,
    PastDecision,
    ReviewPage,
)
from scrape_assets.service.leads import find_leads, lead_facets

router = APIRouter(tags=["leads"])


class Decision(Section):
    decision: Literal["merge", "split"]
    first_id: str
    """A lead's id, or the id of one of its listings."""
    second_id: str


@router.get("/campaigns/{name}/changes")
def get_changes(store: TheStore, name: Slug) -> Changes:
    """What the last run changed."""
    return latest_changes(store, name)


@router.get("/campaigns/{name}/facets")
def get_facets(store: TheStore, name: Slug) -> Facets:
    """The towns, states and categories of its leads."""
    return lead_facets(store, name)


@router.get("/campaigns/{name}/leads")
def list_leads(store: TheStore, name: Slug, query: Annotated[LeadQuery, Query()]) -> LeadPage:
    """A page of the leads that the last run published. Filters that are set must all hold."""
    return find_leads(store, name, query)


@router.get("/campaigns/{name}/leads/{lead_id}")
def get_evidence(store: TheStore, name: Slug, lead_id: str) -> Evidence:
    """A lead with the pages, snippets, verdicts, listings and score parts behind it."""
    return lead_evidence(store, name, lead_id)


@router.patch("/campaigns/{name}/leads/{lead_id}")
def correct_lead(store: TheStore, name: Slug, lead_id: str, values: dict[str, str]) -> Evidence:
    """Give fields your own values, which outrank the rules and last. An empty one is a blank."""
    corrections.correct_lead(store.warehouse, name, lead_id, values)
    return lead_evidence(store, name, lead_id)


@router.delete("/campaigns/{name}/leads/{lead_id}/corrections/{field}")
def undo_correction(store: TheStore, name: Slug, lead_id: str, field: str) -> Evidence:
    """Leave a field to the rules again."""
    corrections.undo_corrections(store.warehouse, name, lead_id, [field])
    return lead_evidence(store, name, lead_id)


@router.get("/campaigns/{name}/reviews")
def list_reviews(store: TheStore, name: Slug, paging: Annotated[Paging, Query()]) -> ReviewPage:
    """Pairs of leads that may be one business, and await a decision."""
    return reviews.review_page(store, name, paging)


@router.post("/campaigns/{name}/reviews", status_code=204)
def decide_review(store: TheStore, name: Slug, given: Decision) -> None:
    """Say that two leads or listings are one business, or are not.

    It shows at once or, if the campaign is running, when the run ends.
    """
    reviews.decide(store, name, given.decision, given.first_id, given.second_id)


@router.get("/campaigns/{name}/decisions")
def list_decisions(store: TheStore, name: Slug) -> list[PastDecision]:
    """Your merges and splits, newest first."""
    return reviews.list_decisions(store, name)


@router.delete("/campaigns/{name}/decisions/{decision_id}", status_code=204)
def undo_decision(store: TheStore, name: Slug, decision_id: str) -> None:
    """Take a decision back."""
    reviews.undo_decision(store, name, decision_id)
