"""The figures for a workbook's summary sheet."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from scrape_assets.core.status import SiteStatus
from scrape_assets.pipeline.exports.selection import Chosen, has_own_website

Counts = dict[str, int]
_TOP_CATEGORIES = 8


@dataclass(frozen=True, slots=True)
class Summary:
    title: str
    exported_at: datetime
    headline: Counts
    funnel: Counts
    """Of the whole campaign; the rest describe the rows written."""
    tiers: Counts
    categories: Counts
    left_out: Counts


def summarise(title: str, leads: pl.DataFrame, chosen: Chosen, exported_at: datetime) -> Summary:
    rows = leads["email", "phone", "score", "tier", "category"][chosen.positions]
    funnel = leads.select(
        pl.col("listing_ids").list.len().sum().alias("Listings read"),
        pl.len().alias("Unique businesses"),
        has_own_website().sum().alias("With a website"),
        (pl.col("site_status") == SiteStatus.OK.value).sum().alias("Website read"),
        pl.col("email").count().alias("With an email"),
    ).row(0, named=True)
    headline = rows.select(
        pl.len().alias("Leads in this file"),
        pl.col("email").count().alias("With an email"),
        pl.col("phone").count().alias("With a phone"),
        pl.col("score").mean().round().fill_null(0).cast(int).alias("Average score"),
    ).row(0, named=True)
    categories = rows["category"].drop_nulls().value_counts()
    commonest = categories.sort("count", "category", descending=[True, False]).head(_TOP_CATEGORIES)
    return Summary(
        title=title,
        exported_at=exported_at,
        headline=headline,
        funnel=funnel,
        tiers={f"Tier {tier}": int((rows["tier"] == tier).sum()) for tier in "ABCD"},
        categories=dict(commonest.iter_rows()),
        left_out={why.label[0].upper() + why.label[1:]: n for why, n in chosen.left_out.items()},
    )
