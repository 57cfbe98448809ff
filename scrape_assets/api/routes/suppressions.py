"""The list of contacts that have opted out or bounced."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from scrape_assets.api.context import TheStore
from scrape_assets.core.campaign.model import SLUG
from scrape_assets.core.models import Record, Section
from scrape_assets.core.status import ContactKind
from scrape_assets.operations.store import Store
from scrape_assets.service import privacy
from scrape_assets.service.lead_records import Paging
from scrape_assets.suppression.contacts import Contact

router = APIRouter(tags=["suppressions"])
_MOST_LEADS_NAMED = 50


class SuppressRequest(Section):
    values: Annotated[list[str], Field(min_length=1, max_length=10_000)]
    """Emails, domains and phones."""
    region: str | None = None
    """The country of numbers without a code."""
    campaign: Annotated[str, Field(pattern=f"^{SLUG.pattern}$")] | None = None
    """For this campaign alone."""
    bounced: bool = False
    """Dead mailboxes, whose leads fall back on another address."""


class Suppressed(Record):
    added: int
    """How many were not listed before."""


class Unsuppressed(Record):
    removed: int


class Suppression(Record):
    kind: ContactKind
    value: str | None
    """Null once it is forgotten."""
    campaign: str | None
    """Null if it holds for all."""
    bounced: bool
    suppressed_at: datetime


class SuppressionQuery(Paging):
    q: Annotated[str, Field(max_length=200)] = ""
    """Words to find in the contact or its campaign."""


class SuppressionPage(Record):
    items: list[Suppression]
    total: int


class ReachedLead(Record):
    campaign: str
    lead_id: str
    name: str | None
    city: str | None


class ReachedLeads(Record):
    items: list[ReachedLead]
    """The first 50."""
    total: int


@router.get("/suppressions")
def list_suppressions(
    store: TheStore, query: Annotated[SuppressionQuery, Query()]
) -> SuppressionPage:
    """Newest first."""
    rows = privacy.list_suppressions(store.warehouse, query.q)
    page = rows.slice(query.offset, query.limit).to_dicts()
    return SuppressionPage(items=[Suppression(**row) for row in page], total=rows.height)


@router.post("/suppressions")
def suppress(store: TheStore, given: SuppressRequest) -> Suppressed:
    """Keep contacts and their businesses out of the lead routes and of every later export."""
    contacts = _own_contacts(store, given)
    result = privacy.suppress(store.warehouse, contacts, given.campaign, bounced=given.bounced)
    return Suppressed(added=result.added)


@router.post("/suppressions/preview")
def preview_suppression(store: TheStore, given: SuppressRequest) -> ReachedLeads:
    """The leads that these contacts belong to. Nothing is changed."""
    leads = privacy.leads_reached(store.warehouse, _own_contacts(store, given), given.campaign)
    items = [ReachedLead(**row) for row in leads.head(_MOST_LEADS_NAMED).to_dicts()]
    return ReachedLeads(items=items, total=leads.height)


@router.post("/suppressions/remove")
def unsuppress(store: TheStore, given: SuppressRequest) -> Unsuppressed:
    """Take contacts off the list that `campaign` and `bounced` name. Forgotten ones stay."""
    contacts = privacy.read_contacts(store.warehouse, given.values, region=given.region).contacts
    removed = privacy.unsuppress(store.warehouse, contacts, given.campaign, bounced=given.bounced)
    return Unsuppressed(removed=removed)


def _own_contacts(store: Store, given: SuppressRequest) -> list[Contact]:
    contacts = privacy.read_contacts(store.warehouse, given.values, region=given.region).contacts
    privacy.refuse_shared_domains(contacts, ": name the whole address")
    return contacts
