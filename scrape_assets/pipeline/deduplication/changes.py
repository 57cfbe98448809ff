"""What a run changed about a campaign's leads."""

from collections.abc import Mapping

import polars as pl

from scrape_assets.core.choices import Change
from scrape_assets.core.status import SiteStatus
from scrape_assets.pipeline.crawl.site import GONE
from scrape_assets.pipeline.exports.filters import LATEST_CHANGES
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS, LEAD_CHANGES

_COMPARED = ("lead_id", "listing_ids", "email", "closed", "site", "site_status", "listed")
_NO_SITE = [SiteStatus.DEAD, SiteStatus.PARKED, SiteStatus.UNRELATED, SiteStatus.NO_WEBSITE]
_GONE_SITES = (
    "SELECT site FROM contact_pages WHERE campaign = ? AND role = 'home' AND http_status = ?"
)
_WORDS = {
    Change.NEW: "new",
    Change.EMAIL_FOUND: "gained an email",
    Change.EMAIL_CHANGED: "changed email",
    Change.EMAIL_LOST: "lost an email",
    Change.CLOSED: "closed",
    Change.SITE_LOST: "lost a website",
    Change.UNLISTED: "no longer listed",
}


def find_changes(run: RunContext, leads: pl.DataFrame) -> pl.DataFrame:
    """The rows of lead_changes between the stored leads and `leads`."""
    with run.warehouse.transaction() as session:
        before = session.read(DEDUPLICATED_LEADS, run.campaign.name, _COMPARED)
        gone = session.query(_GONE_SITES, [run.campaign.name, GONE])["site"]
        # A run that was cut short has stored its leads, and this one finishes it.
        session.execute(
            "UPDATE lead_changes SET run_id = ? WHERE campaign = ? AND changed_at = ?",
            [run.run_id, run.campaign.name, run.started_at],
        )
        found = session.query(
            "SELECT lead_id, change FROM lead_changes WHERE run_id = ?", [run.run_id]
        )
    both = leads.select(_COMPARED).drop("listing_ids").join(before, on="lead_id", suffix="_before")
    changed = [
        _strangers(leads, before).with_columns(change=pl.lit(Change.NEW.value)),
        _strangers(before.filter(_is_listed("listed")), leads).with_columns(
            change=pl.lit(Change.UNLISTED.value)
        ),
        *(
            both.filter(test).select("lead_id", change=pl.lit(change.value))
            for change, test in _tests(gone).items()
        ),
    ]
    return (
        pl.concat(changed)
        .join(found, on=found.columns, how="anti")
        .with_columns(run_id=pl.lit(run.run_id), changed_at=pl.lit(run.started_at))
        .select(LEAD_CHANGES.schema.names())
        .cast(LEAD_CHANGES.schema)
    )


def _strangers(leads: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The ids of the leads that share no listing with `others`, unlike those merged or split."""
    unknown = leads.select("lead_id", "listing_ids").join(others, on="lead_id", how="anti")
    listings = others["listing_ids"].explode(empty_as_null=False).implode()
    members = unknown.explode("listing_ids", empty_as_null=False)
    related = members.filter(pl.col("listing_ids").is_in(listings))
    return unknown.select("lead_id").join(related, on="lead_id", how="anti")


def _is_listed(column: str) -> pl.Expr:
    return pl.col(column).ne_missing(False)


def _tests(gone_sites: pl.Series) -> dict[Change, pl.Expr]:
    email, earlier = pl.col("email"), pl.col("email_before")
    status, status_before = pl.col("site_status"), pl.col("site_status_before")
    had_site = ~status_before.is_in([*_NO_SITE, SiteStatus.NOT_CRAWLED]) & (status != status_before)
    has_none = status.is_in(_NO_SITE) | pl.col("site").is_in(gone_sites.implode())
    return {
        Change.EMAIL_FOUND: email.is_not_null() & earlier.is_null(),
        Change.EMAIL_CHANGED: email != earlier,
        Change.EMAIL_LOST: email.is_null() & earlier.is_not_null(),
        Change.CLOSED: pl.col("closed") & pl.col("closed_before").ne_missing(True),
        Change.SITE_LOST: had_site & has_none,
        Change.UNLISTED: _is_listed("listed_before") & ~_is_listed("listed"),
    }


def latest_counts(session: Session, campaign: str) -> dict[Change, int]:
    """How many leads the last run changed in each way, if any."""
    sql = f"SELECT change, count(*) FROM ({LATEST_CHANGES}) GROUP BY 1"  # noqa: S608
    counts = dict(session.query(sql, [campaign]).iter_rows())
    return {change: counts[change] for change in Change if change in counts}


def describe_changes(counts: Mapping[Change, int]) -> str:
    parts = (f"{count:,} {_WORDS[change]}" for change, count in counts.items())
    return ", ".join(parts) or "nothing changed"
