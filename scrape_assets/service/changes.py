"""What a campaign's last run changed."""

from datetime import datetime

import polars as pl

from scrape_assets.core.choices import Change
from scrape_assets.core.models import Record
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.deduplication.changes import describe_changes, latest_counts
from scrape_assets.pipeline.exports.filters import LATEST_CHANGES
from scrape_assets.warehouse.published import browse_published

_LAST_BUILD = """
    SELECT arg_max(run_id, built_at), max(built_at) FROM partition_builds
    WHERE campaign = ? AND asset = 'deduplicated_leads'
"""
_CHANGED_LEADS = f"""
    SELECT change, changed.lead_id, name, city FROM ({LATEST_CHANGES}) AS changed
    LEFT JOIN deduplicated_leads AS leads ON leads.campaign = $1 AND leads.lead_id = changed.lead_id
    WHERE change = coalesce($2, change)
    ORDER BY list_position($3, change), score DESC NULLS LAST, name, changed.lead_id
"""  # noqa: S608


class ChangeCount(Record):
    change: Change
    """Also the value of the leads' filter `change`."""
    count: int
    summary: str


class Changes(Record):
    run_id: str | None
    """Null until a run has built leads."""
    built_at: datetime | None
    summary: str
    """Such as "5 new, 2 gained an email, 1 closed"."""
    counts: list[ChangeCount]


def latest_changes(store: Store, slug: str) -> Changes:
    store.campaigns.require(slug)
    with browse_published(store.home) as session:
        run_id, built_at = session.query(_LAST_BUILD, [slug]).row(0)
        counts = latest_counts(session, slug)
    return Changes(
        run_id=run_id,
        built_at=built_at,
        summary=describe_changes(counts),
        counts=[
            ChangeCount(change=change, count=count, summary=describe_changes({change: count}))
            for change, count in counts.items()
        ],
    )


def changed_leads(store: Store, slug: str, change: Change | None) -> pl.DataFrame:
    """Each change with its lead, best leads first. A lead that was dropped has only its id."""
    with browse_published(store.home) as session:
        return session.query(_CHANGED_LEADS, [slug, change, list(Change)])
