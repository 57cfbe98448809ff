"""The pairs that deduplication left in doubt, and the user's decisions on any pair."""

from datetime import UTC, datetime
from typing import Literal

import polars as pl

from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.service.lead_records import Paging, Review, ReviewPage
from scrape_assets.service.leads import LeadReader
from scrape_assets.service.store import Store
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.published import browse_published
from scrape_assets.warehouse.tables.leads import LEAD_DECISIONS

MAX_DECIDED_PAIRS = 10_000

_LISTINGS = """
    SELECT unnest(if(lead_id = $2, listing_ids, [$2])) AS listing_id
    FROM deduplicated_leads
    WHERE campaign = $1 AND (lead_id = $2 OR list_contains(listing_ids, $2))
"""
_PENDING = """
    WITH members AS (
        SELECT lead_id, unnest(listing_ids) AS listing_id
        FROM deduplicated_leads WHERE campaign = $1
    ), decided AS (
        SELECT least(a.lead_id, b.lead_id) AS low, greatest(a.lead_id, b.lead_id) AS high
        FROM lead_decisions AS d
        JOIN members AS a ON a.listing_id = d.listing_id
        JOIN members AS b ON b.listing_id = d.other_listing_id
        WHERE d.campaign = $1
    )
    SELECT r.lead_id, r.other_lead_id, r.reason, a.name, b.name AS other_name,
        a.address, b.address AS other_address, a.city, b.city AS other_city
    FROM lead_reviews AS r
    JOIN deduplicated_leads AS a ON a.campaign = $1 AND a.lead_id = r.lead_id
    JOIN deduplicated_leads AS b ON b.campaign = $1 AND b.lead_id = r.other_lead_id
    ANTI JOIN decided
        ON low = least(r.lead_id, r.other_lead_id) AND high = greatest(r.lead_id, r.other_lead_id)
    WHERE r.campaign = $1
    ORDER BY greatest(a.score, b.score) DESC, r.lead_id, r.other_lead_id
"""


def pending_reviews(warehouse: Warehouse, campaign: str) -> pl.DataFrame:
    """The doubtful pairs of leads that the user has not decided on, best leads first."""
    return warehouse.query(_PENDING, [campaign])


def merge_leads(warehouse: Warehouse, campaign: str, first_id: str, second_id: str) -> None:
    """Make two leads or listings one lead, from the next deduplication on."""
    _decide(warehouse, campaign, first_id, second_id, "merge")


def split_leads(warehouse: Warehouse, campaign: str, first_id: str, second_id: str) -> None:
    """Keep two leads or listings apart, from the next deduplication on.

    Given a listing and its own lead, this takes the listing out of the lead.
    """
    _decide(warehouse, campaign, first_id, second_id, "split")


def _decide(
    warehouse: Warehouse,
    campaign: str,
    first_id: str,
    second_id: str,
    decision: Literal["merge", "split"],
) -> None:
    with warehouse.transaction() as session:
        ours, theirs = (_listings(session, campaign, each) for each in (first_id, second_id))
        if ours == theirs:
            raise InputError(f"{first_id!r} and {second_id!r} are the same: give two different ids")
        if len(ours) * len(theirs) > MAX_DECIDED_PAIRS:
            raise InputError(
                f"these leads have {len(ours):,} and {len(theirs):,} listings, and one decision"
                f" covers up to {MAX_DECIDED_PAIRS:,} pairs: give a listing id for one of them"
            )
        # Every pair is kept, so that the decision outlasts any one listing.
        now = datetime.now(UTC)
        rows = LEAD_DECISIONS.frame(
            {
                "listing_id": min(a, b),
                "other_listing_id": max(a, b),
                "decision": decision,
                "decided_at": now,
            }
            for a in ours
            for b in theirs
            if a != b
        )
        session.append(LEAD_DECISIONS, campaign, rows)
        session.audit(campaign, f"{decision}_leads", ids=[first_id, second_id])


def _listings(session: Session, campaign: str, identifier: str) -> list[str]:
    """The listings of the lead with this id, or the listing with this id."""
    found = session.query(_LISTINGS, [campaign, identifier])["listing_id"].to_list()
    if not found:
        raise NotFoundError(f"campaign {campaign!r} has no lead or listing {identifier!r}")
    return found


def review_page(store: Store, slug: str, paging: Paging) -> ReviewPage:
    store.campaigns.require(slug)
    pending = pending_reviews(store.warehouse, slug)
    pairs = pending.slice(paging.offset, paging.limit)["lead_id", "other_lead_id", "reason"]
    with browse_published(store.home) as session:
        reader = LeadReader(store, session, slug)
        leads = reader.by_id([*pairs["lead_id"], *pairs["other_lead_id"]])
    items = [
        Review(lead=leads[first], other_lead=leads[second], reason=reason)
        for first, second, reason in pairs.iter_rows()
        # A run that is going may have found leads that it has yet to publish.
        if first in leads and second in leads
    ]
    return ReviewPage(items=items, total=pending.height)
