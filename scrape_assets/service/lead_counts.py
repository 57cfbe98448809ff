"""Counts of leads as their list shows them now, after merges, corrections and opt-outs."""

import polars as pl

from scrape_assets.core.choices import Change
from scrape_assets.core.models import Record
from scrape_assets.core.status import SiteStatus
from scrape_assets.operations.store import Store
from scrape_assets.service.lead_records import LeadQuery
from scrape_assets.service.leads import LeadReader
from scrape_assets.warehouse.database import Session

_NO_ERROR = [
    *(SiteStatus.OK, SiteStatus.NOT_CRAWLED, SiteStatus.NO_WEBSITE),
    *(SiteStatus.SOCIAL, SiteStatus.UNRELATED),
]
# In SQL, since a list of campaigns cannot wait for every campaign's index.
_TOTALS = """
    SELECT campaign, count(*) AS count, count(email) FILTER (opted_out IS NULL) AS with_email
    FROM deduplicated_leads
    LEFT JOIN (SELECT *, true AS opted_out FROM opted_out_leads) USING (campaign, lead_id)
    WHERE campaign = coalesce($1, campaign) AND from_old_search IS NOT TRUE GROUP BY campaign
    UNION ALL
    SELECT campaign, count(*), NULL FROM catalog_items
    WHERE campaign = coalesce($1, campaign) GROUP BY campaign
"""


class Tally(Record):
    name: str
    count: int


class Totals(Record):
    count: int
    """Its leads or items."""
    with_email: int | None
    """The leads that have an email and are not suppressed. Null for a catalogue."""


class LeadCounts(Record):
    """Each is the `total` of the list of leads under the filter of the same name."""

    total: int
    has_email: int
    no_email_reason: list[Tally]
    """Commonest first."""
    site_status: list[Tally]
    """Only those of a site that could not be read."""
    change: list[Tally]


def totals(session: Session, slug: str | None) -> dict[str, Totals]:
    """By campaign, of one or of all. Those that hold nothing are left out."""
    return {row["campaign"]: Totals(**row) for row in session.query(_TOTALS, [slug]).to_dicts()}


def lead_counts(store: Store, session: Session, slug: str) -> LeadCounts:
    listed = LeadReader(store, session, slug).listed
    leads = listed(LeadQuery(), "email", "no_email_reason", "site_status")
    changes = {each: listed(LeadQuery(change=each), "lead_id").height for each in Change}
    return LeadCounts(
        total=leads.height,
        has_email=leads["email"].count(),
        no_email_reason=tallies(leads["no_email_reason"]),
        site_status=tallies(leads.filter(~pl.col("site_status").is_in(_NO_ERROR))["site_status"]),
        change=[Tally(name=each, count=count) for each, count in changes.items() if count],
    )


def tallies(values: pl.Series) -> list[Tally]:
    counts = values.drop_nulls().alias("name").value_counts()
    ordered = counts.sort("count", "name", descending=[True, False])
    return [Tally(**row) for row in ordered.to_dicts()]
