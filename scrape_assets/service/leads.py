"""Browsing a campaign's leads in the published copy, with suppressed contacts withheld."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from scrape_assets.core.status import NoEmailReason
from scrape_assets.service.lead_index import LeadIndex, lead_index
from scrape_assets.service.lead_records import Lead, LeadPage, LeadQuery
from scrape_assets.service.store import Store
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.published import browse_published

WITHHELD = "[suppressed]"
_CONTACTS = [name for name in Lead.model_fields if name.startswith(("email", "phone"))]
_FREE_TEXTS = (
    *("name", "category", "address", "city", "state", "postcode"),
    *("email_source_url", "phone_source_url", "site_match_reason", "closed_reason"),
)
_blocklists: dict[Path, tuple[object, Blocklist]] = {}


@dataclass(frozen=True)
class LeadReader:
    """One campaign in one published copy."""

    store: Store
    session: Session
    slug: str

    @cached_property
    def suppressed(self) -> Blocklist:
        """Kept between requests, since a long list takes longer to load than a page of leads."""
        sql = "SELECT count(*), max(suppressed_at) FROM suppressions"
        version, root = self.session.query(sql).row(0), self.store.home.root
        if root not in _blocklists or _blocklists[root][0] != version:
            _blocklists[root] = (version, suppressions.suppressed(self.session))
        return _blocklists[root][1]

    @cached_property
    def index(self) -> LeadIndex:
        return lead_index(self.session, self.store.home.root, self.slug)

    def rows(self, lead_ids: Sequence[str]) -> pl.DataFrame:
        return self.index.rows.filter(pl.col("lead_id").is_in(lead_ids))

    def by_id(self, lead_ids: Sequence[str]) -> dict[str, Lead]:
        return {row["lead_id"]: self.shown(row) for row in self.rows(lead_ids).to_dicts()}

    def shown(self, row: dict[str, Any]) -> Lead:
        """Suppressed by the same three fields as in an export."""
        is_suppressed = self.holds_suppressed(row["email"], row["phone"], row["website"])
        if is_suppressed:
            reason = NoEmailReason.SUPPRESSED if row["email"] else row["no_email_reason"]
            row = {**row, **dict.fromkeys(_CONTACTS), "no_email_reason": reason}
        texts = {name: row[name] for name in _FREE_TEXTS if row[name]}
        if is_suppressed or self.holds_suppressed(*texts.values()):
            texts["website"] = row["website"] or ""
            row |= {k: self.suppressed.remainder(v, WITHHELD) or None for k, v in texts.items()}
        return Lead(**row, suppressed=is_suppressed)

    def holds_suppressed(self, *texts: str | None) -> bool:
        return self.suppressed.found_in("\n".join(filter(None, texts)))


def find_leads(store: Store, slug: str, query: LeadQuery) -> LeadPage:
    store.campaigns.require(slug)
    with browse_published(store.home) as session:
        reader = LeadReader(store, session, slug)
        positions = reader.index.matching(query)
        rows = reader.index.rows[positions.slice(query.offset, query.limit)]
        return LeadPage(items=[reader.shown(row) for row in rows.to_dicts()], total=len(positions))
