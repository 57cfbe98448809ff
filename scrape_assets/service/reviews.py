"""The pairs that deduplication left in doubt, and the user's decisions on any pair."""

from datetime import UTC, datetime
from typing import Literal

import polars as pl

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.deduplication.stage import rebuild_leads
from scrape_assets.pipeline.run import RunContext
from scrape_assets.service.lead_records import Paging, PastDecision, Review, ReviewPage
from scrape_assets.service.leads import WITHHELD, LeadReader
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.frames import redact_frame
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.published import browse_published
from scrape_assets.warehouse.tables.leads import LEAD_DECISIONS

MAX_DECIDED_PAIRS = 10_000

_LISTINGS = """
    SELECT unnest(if(lead_id = $2, listing_ids, [$2])) AS listing_id
    FROM deduplicated_leads
    WHERE campaign = $1 AND (lead_id = $2 OR list_contains(listing_ids, $2))
"""
# The pairs of one decision share their time.
_DECISION_ID = "'d-' || left(md5(decided_at::VARCHAR), 8)"
_DECISIONS = f"""
    SELECT {_DECISION_ID} AS decision_id, decision, decided_at,
        coalesce(list_sort(list(DISTINCT name) FILTER (name IS NOT NULL)), []) AS names,
        coalesce(list_sort(list(DISTINCT lead_id) FILTER (lead_id IS NOT NULL)), []) AS lead_ids
    FROM (
        SELECT campaign, decision, decided_at, unnest([listing_id, other_listing_id]) AS listing_id
        FROM lead_decisions WHERE campaign = ?
    )
    LEFT JOIN validated_leads USING (campaign, listing_id)
    LEFT JOIN lead_listings USING (campaign, listing_id)
    GROUP BY decision, decided_at ORDER BY decided_at DESC
"""  # noqa: S608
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


def decide(
    store: Store, campaign: str, decision: Literal["merge", "split"], first_id: str, second_id: str
) -> bool:
    """Make two leads or listings one lead, or keep them apart. See `_rebuild` for the result.

    Splitting a listing from its own lead takes it out.
    """
    store.campaigns.require(campaign)
    record_decision(store.warehouse, campaign, decision, first_id, second_id)
    return _rebuild(store, campaign)


def list_decisions(store: Store, campaign: str) -> list[PastDecision]:
    """Newest first."""
    store.campaigns.require(campaign)
    with store.warehouse.transaction() as session:
        rows = session.query(_DECISIONS, [campaign])
        rows = redact_frame(rows, suppressions.suppressed(session, campaign), WITHHELD)
    return [PastDecision(**row) for row in rows.to_dicts()]


def undo_decision(store: Store, campaign: str, decision_id: str) -> bool:
    """Leave its listings to the rules and the other decisions. See `_rebuild` for the result."""
    store.campaigns.require(campaign)
    rows = f"FROM lead_decisions WHERE campaign = ? AND {_DECISION_ID} = ?"
    with store.warehouse.transaction() as session:
        if session.query(rows, [campaign, decision_id]).is_empty():
            raise NotFoundError(f"campaign {campaign!r} has no decision {decision_id!r}")
        session.execute(f"DELETE {rows}", [campaign, decision_id])
        session.audit(campaign, "undo_decision", decision_id=decision_id)
    return _rebuild(store, campaign)


def _rebuild(store: Store, slug: str) -> bool:
    """Build the leads again. False if a run holds them, and so will do that as it ends."""
    run = RunContext(
        run_id="decision",
        campaign=store.campaigns.load(slug),
        options=RunOptions(offline=True),
        started_at=datetime.now(UTC),
        settings=store.settings,
        warehouse=store.warehouse,
        progress=lambda done, total: None,
        add_message=lambda text: None,
    )
    while not store.campaigns.is_running(slug):
        if rebuild_leads(run):
            store.warehouse.publish()
            return True
    return False


def record_decision(
    warehouse: Warehouse,
    campaign: str,
    decision: Literal["merge", "split"],
    first_id: str,
    second_id: str,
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
