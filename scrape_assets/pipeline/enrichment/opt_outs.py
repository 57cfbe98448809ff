"""A data folder's opt-outs, for rows that are in none of its campaigns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import polars as pl

from scrape_assets.pipeline.exports.selection import is_anothers_site
from scrape_assets.pipeline.validation.ownership import ITS_OWN_ADDRESS
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.frames import holding, redact_frame, rows_holding
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.contacts import EXTRACTED_PHONES
from scrape_assets.warehouse.tables.privacy import (
    OPTED_OUT_LISTINGS,
    SUPPRESSIONS,
    leads_of_businesses,
)
from scrape_assets.warehouse.tables.validated import EMAIL_CANDIDATES, VALIDATED_LEADS

_FOR_EVERYBODY = leads_of_businesses(f"FROM ({OPTED_OUT_LISTINGS}) WHERE scope IS NULL")
_SITES = f"""
    SELECT site, site_match FROM deduplicated_leads
    SEMI JOIN ({_FOR_EVERYBODY}) USING (campaign, lead_id) WHERE site IS NOT NULL
"""  # noqa: S608
_LISTED = ("website", "other_websites", "email", "other_emails", "phone", "other_phones")


@dataclass(frozen=True)
class OptOuts:
    """Those that hold for every campaign."""

    rows: pl.DataFrame = field(default_factory=SUPPRESSIONS.frame)
    suppressed: Blocklist = field(default_factory=Blocklist)
    forgotten: Blocklist = field(default_factory=Blocklist)
    sites: list[str] = field(default_factory=list)
    """Of the businesses that have opted out, by whatever contact they once had."""

    @classmethod
    def read(cls, warehouse: Warehouse | None) -> Self:
        if warehouse is None:
            return cls()
        with warehouse.transaction() as session:
            return cls(
                session.read(SUPPRESSIONS, None),
                suppressions.suppressed(session, None),
                suppressions.forgotten(session),
                session.query(_SITES).filter(~is_anothers_site())["site"].to_list(),
            )

    def refusing_listings(self, listings: pl.DataFrame) -> list[str]:
        is_listed = rows_holding(listings.select(_LISTED), self.suppressed)
        has_lost_site = pl.col("warnings").list.contains("website forgotten")
        refusing = listings.filter(is_listed | pl.col("site").is_in(self.sites) | has_lost_site)
        return refusing["listing_id"].to_list()

    def refusing_by_contacts(self, tables: Mapping[Table, pl.DataFrame]) -> list[str]:
        """The listings on whose own site a suppressed contact was found."""
        emails = tables[EMAIL_CANDIDATES].filter(pl.col("reason").is_in(ITS_OWN_ADDRESS))
        own = tables[VALIDATED_LEADS].filter(~is_anothers_site()).select("listing_id", "site")
        phones = own.join(tables[EXTRACTED_PHONES].select("site", "phone"), on="site")
        return [
            listing_id
            for rows, contact in ((emails, "email"), (phones, "phone"))
            for listing_id in rows["listing_id"].filter(holding(rows[contact], self.suppressed))
        ]

    def masked(self, leads: pl.DataFrame) -> pl.DataFrame:
        return redact_frame(leads, self.suppressed, "[suppressed]")
