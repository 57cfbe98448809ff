"""Gathers each lead's people from its files and its site, and names its decision-maker."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.status import USABLE_EMAIL_STATUSES
from scrape_assets.pages.people.names import name_key
from scrape_assets.pipeline.validation.ownership import ITS_OWN_ADDRESS
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.people import LEAD_PEOPLE

# An address that a site shows is a person's only if it is the business's at all.
_PEOPLE = """
    SELECT people.* EXCLUDE (campaign, email), email_status,
        if(site IS NULL OR reason IN $2::VARCHAR[], people.email, NULL) AS email
    FROM (
        FROM listing_people WHERE campaign = $1
        UNION ALL BY NAME FROM site_people WHERE campaign = $1
    ) AS people
    LEFT JOIN email_candidates USING (campaign, listing_id, email)
    JOIN (SELECT listing_id, listed FROM raw_listings WHERE campaign = $1) USING (listing_id)
    ORDER BY listed DESC, site NULLS FIRST, people.rank, listing_id
"""


@dataclass(frozen=True)
class ListingsPeople:
    rows: pl.DataFrame
    """Those of current listings first, and a file's before a site's."""

    @classmethod
    def read(cls, session: Session, campaign: str) -> Self:
        return cls(session.query(_PEOPLE, [campaign, ITS_OWN_ADDRESS]))

    def of_leads(self, leads: pl.DataFrame, bounced: list[str]) -> pl.DataFrame:
        """As in lead_people."""
        members = leads.select("lead_id", own_site="site", listing_id="listing_ids").explode(
            "listing_id"
        )
        rows = (
            self.rows.join(members, on="listing_id", maintain_order="left")
            # The user may have said that its site is another.
            .filter(pl.col("site").is_null() | (pl.col("site") == pl.col("own_site")))
            .with_columns(email=pl.when(~pl.col("email").is_in(bounced)).then("email"))
        )
        rows = rows.with_columns(key=map_distinct(rows["name"], name_key))
        is_reachable = pl.col("email_status").is_in(list(USABLE_EMAIL_STATUSES)).fill_null(False)
        with_address = pl.col("email").is_not_null()
        known = (
            "name",
            "first_name",
            "last_name",
            "title",
            "phone",
            "source_url",
            "snippet",
            "extra",
        )
        return (
            rows.group_by("lead_id", "key", maintain_order=True)
            .agg(
                pl.col(known).drop_nulls().first(),
                pl.col("is_leader").any(),
                pl.col("email", "email_status")
                .filter(with_address)
                .sort_by(~is_reachable.filter(with_address), maintain_order=True)
                .first(),
            )
            .sort("lead_id", ~pl.col("is_leader"), maintain_order=True)
            .with_columns(rank=pl.int_range(1, pl.len() + 1).over("lead_id"))
            .select(LEAD_PEOPLE.schema.names())
            .cast(LEAD_PEOPLE.schema)
        )
