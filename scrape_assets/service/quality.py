"""How good a campaign's results are, now and over its runs, from the published tables."""

import json
from datetime import datetime
from typing import TypeVar

from scrape_assets.core.models import Record
from scrape_assets.operations.store import Store
from scrape_assets.service.lead_counts import LeadCounts, Tally, lead_counts
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.published import browse_published

# The assets that hold what a campaign is for, and whose score therefore stands for its run.
RESULT_ASSETS = ["deduplicated_leads", "catalog_items"]
_Row = TypeVar("_Row", bound=Record)


class RunQuality(Record):
    run_id: str
    checked_at: datetime
    score: float
    """0 to 1: the quality score of its leads or items."""
    row_count: int
    """How many of them it had."""
    email_yield: float | None
    """The share of them with an email."""
    failed_checks: int
    """For the latest run, of every asset's latest check; for an earlier one, of its own."""
    skipped_checks: int


class Funnel(Record):
    listings: int
    sites: int
    sites_reached: int
    sites_blocked: int
    emails_found: int
    listings_with_email: int
    leads: int
    leads_with_email: int
    duplicate_rate: float | None
    stages_agree: bool
    """False while the leads are older than their inputs."""


class Check(Record):
    asset: str
    score: float
    passed: bool | None
    """Null if it was skipped."""
    parts: dict[str, float]
    row_count: int
    quarantined_count: int
    checked_at: datetime


class SourceYield(Record):
    source: str
    category: str | None
    listings: int
    listings_with_email: int
    listings_with_phone: int


class Overlap(Record):
    other_campaign: str
    shared_leads: int
    overlap: float


class Freshness(Record):
    leads_built_at: datetime | None
    listings_seen_at: datetime | None
    listings_missed: int
    """Listings that the latest import no longer gave."""
    oldest_page_at: datetime | None


class Quality(Record):
    leads: LeadCounts
    """As they are listed now. The other figures count stored rows, suppressed or not."""
    funnel: Funnel | None
    """Null until a run has built the marts."""
    no_email_reasons: list[Tally]
    """Leads without an email, commonest reason first."""
    site_errors: list[Tally]
    """Sites that were tried and not read, by `site_status`."""
    checks: list[Check]
    """Each asset's latest, in the pipeline's order."""
    history: list[RunQuality]
    """The last 100 runs, oldest first."""
    sources: list[SourceYield]
    """The 50 largest."""
    overlaps: list[Overlap]
    freshness: Freshness | None


_RUNS = """
SELECT *, json_extract_string(parts, 'yield')::DOUBLE AS email_yield,
    if(is_latest,
        count(*) FILTER (is_latest AND NOT passed) OVER of_campaign,
        count(*) FILTER (NOT passed) OVER of_run
    ) AS failed_checks,
    if(is_latest,
        count(*) FILTER (is_latest AND passed IS NULL) OVER of_campaign,
        count(*) FILTER (passed IS NULL) OVER of_run
    ) AS skipped_checks
FROM (
    SELECT *, checked_at = max(checked_at) OVER (PARTITION BY campaign, asset) AS is_latest
    FROM quality_scores WHERE campaign = coalesce(?, campaign)
)
WINDOW of_campaign AS (PARTITION BY campaign), of_run AS (PARTITION BY run_id)
QUALIFY list_contains(?, asset)
"""
_BLANKS = """
SELECT coalesce(no_email_reason, 'unknown') AS name, count(*) AS count FROM deduplicated_leads
WHERE campaign = ? AND email IS NULL GROUP BY 1 ORDER BY 2 DESC, 1
"""
_ERRORS = """
SELECT status AS name, count(*) AS count FROM contact_pages
WHERE campaign = ? AND role = 'home' AND status NOT IN ('ok', 'not_crawled')
GROUP BY 1 ORDER BY 2 DESC, 1
"""
_CHECKS = """
FROM quality_scores WHERE campaign = ?
QUALIFY row_number() OVER (PARTITION BY asset ORDER BY checked_at DESC) = 1
ORDER BY min(checked_at) OVER (PARTITION BY asset)
"""


def latest_quality(session: Session, slug: str | None) -> dict[str, RunQuality]:
    sql = f"SELECT DISTINCT ON (campaign) * FROM ({_RUNS}) ORDER BY campaign, checked_at DESC"  # noqa: S608
    rows = session.query(sql, [slug, RESULT_ASSETS]).to_dicts()
    return {row["campaign"]: RunQuality(**row) for row in rows}


def campaign_quality(store: Store, slug: str) -> Quality:
    store.campaigns.require(slug)
    with browse_published(store.home) as session:
        checks = session.query(_CHECKS, [slug]).to_dicts()
        runs = session.query(f"{_RUNS} ORDER BY checked_at DESC LIMIT 100", [slug, RESULT_ASSETS])
        return Quality(
            leads=lead_counts(store, session, slug),
            funnel=next(iter(_mart(session, Funnel, "campaign_funnel", slug)), None),
            no_email_reasons=[Tally(**row) for row in session.query(_BLANKS, [slug]).to_dicts()],
            site_errors=[Tally(**row) for row in session.query(_ERRORS, [slug]).to_dicts()],
            checks=[Check(**{**row, "parts": json.loads(row["parts"])}) for row in checks],
            history=[RunQuality(**row) for row in runs.reverse().to_dicts()],
            sources=_mart(session, SourceYield, "source_yield", slug, "listings DESC, category"),
            overlaps=_mart(session, Overlap, "campaign_overlap", slug, "shared_leads DESC"),
            freshness=next(iter(_mart(session, Freshness, "campaign_freshness", slug)), None),
        )


def _mart(
    session: Session, model: type[_Row], table: str, slug: str, order: str = "campaign"
) -> list[_Row]:
    """The campaign's rows of a mart, which does not exist until a run has built it."""
    if not session.has_table(table):
        return []
    rows = session.query(f"FROM {table} WHERE campaign = ? ORDER BY {order} LIMIT 50", [slug])
    return [model(**row) for row in rows.to_dicts()]
