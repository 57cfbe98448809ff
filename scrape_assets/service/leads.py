"""Browsing a campaign's leads in the published copy, with suppressed contacts withheld."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from scrape_assets.core.status import NoEmailReason
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.exports.filters import as_listed, is_shown
from scrape_assets.service.lead_index import LeadIndex, lead_index
from scrape_assets.service.lead_records import Facets, Lead, LeadPage, LeadQuery
from scrape_assets.service.outdated import outdated_leads
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.published import browse_published
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.people import CONTACT_PERSON

WITHHELD = "[suppressed]"
_CONTACTS = [name for name in Lead.model_fields if name.startswith(("email", "phone", "contact"))]
_FREE_TEXTS = (
    *("name", "category", "address", "city", "state", "postcode"),
    *("email_source_url", "phone_source_url", "site_match_reason", "closed_reason"),
    *("contact_title", "contact_source_url", "description", "legal_name", "booking_url"),
)
_CONTACT_COLUMNS = [
    *("lead_id", "from_old_search", "no_email_reason"),
    *("email", "email_status", "email_kind", "phone", "contact_name"),
]
_MOST_FACETS = 500
_OPT_OUTS_VERSION = """
    SELECT count(*), max(suppressed_at),
        (SELECT count(*) FROM audit_log), (SELECT count(*) FROM partition_builds)
    FROM suppressions
"""
_kept: dict[tuple[Path, str], tuple[object, tuple[Blocklist, frozenset[str]]]] = {}


@dataclass(frozen=True)
class LeadReader:
    """One campaign in one published copy."""

    store: Store
    session: Session
    slug: str

    @property
    def suppressed(self) -> Blocklist:
        return self._opt_outs[0]

    @cached_property
    def opted_out(self) -> pl.Series:
        return pl.Series(list(self._opt_outs[1]), dtype=pl.String)

    @cached_property
    def _opt_outs(self) -> tuple[Blocklist, frozenset[str]]:
        """Kept between requests, since a long list takes longer to load than a page of leads."""
        version = self.session.query(_OPT_OUTS_VERSION).row(0)
        key = (self.store.home.root, self.slug)
        if key not in _kept or _kept[key][0] != version:
            found = suppressions.for_export(self.session, self.slug)
            _kept[key] = (version, (found.contacts, frozenset(found.lead_ids)))
        return _kept[key][1]

    @cached_property
    def index(self) -> LeadIndex:
        return lead_index(self.session, self.store.home.root, self.slug)

    def listed(self, query: LeadQuery, *columns: str) -> pl.DataFrame:
        rows = self.index.as_listed(self.opted_out)
        return rows.select(columns).filter(self.index.wanted(query, self.opted_out))

    def listed_contacts(self) -> pl.DataFrame:
        """Those of the unfiltered list, without building the index that a search needs."""
        leads = self.session.read(DEDUPLICATED_LEADS, self.slug, _CONTACT_COLUMNS)
        listed = as_listed(leads, leads["lead_id"].is_in(self.opted_out.implode()))
        return listed.filter(is_shown(leads, LeadQuery()))

    def rows(self, lead_ids: Sequence[str]) -> pl.DataFrame:
        return self.index.rows.filter(pl.col("lead_id").is_in(lead_ids))

    def by_id(self, lead_ids: Sequence[str]) -> dict[str, Lead]:
        return {row["lead_id"]: self.shown(row) for row in self.rows(lead_ids).to_dicts()}

    def shown(self, row: dict[str, Any]) -> Lead:
        """Suppressed by the same rule as in an export."""
        contacts = (row[name] for name in suppressions.DECIDING_CONTACTS)
        is_suppressed = row["lead_id"] in self._opt_outs[1] or self.holds_suppressed(*contacts)
        if is_suppressed:
            reason = NoEmailReason.SUPPRESSED if row["email"] else row["no_email_reason"]
            row = {**row, **dict.fromkeys(_CONTACTS), "no_email_reason": reason}
        elif self.holds_suppressed(row["contact_email"]):
            row = {**row, **dict.fromkeys(CONTACT_PERSON)}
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
        index = lead_index(session, store.home.root, slug, named=query.email_kind == "named")
        positions = index.matching(query, reader.opted_out)
        rows = index.rows[positions.slice(query.offset, query.limit)]
        return LeadPage(
            items=[reader.shown(row) for row in rows.to_dicts()],
            total=len(positions),
            outdated=outdated_leads(session, slug).get(slug),
        )


def lead_facets(store: Store, slug: str) -> Facets:
    store.campaigns.require(slug)
    with browse_published(store.home) as session:
        reader = LeadReader(store, session, slug)
        rows = reader.index.rows.filter(pl.col("from_old_search").ne_missing(True))

        def commonest(column: str) -> list[str]:
            values = rows[column].explode() if column == "technologies" else rows[column]
            counts = values.drop_nulls().value_counts(sort=True).head(_MOST_FACETS)
            return sorted(each for each in counts[column] if not reader.holds_suppressed(each))

        return Facets(
            cities=commonest("city"),
            states=commonest("state"),
            categories=commonest("category"),
            platforms=commonest("platform"),
            technologies=commonest("technologies"),
            languages=commonest("language"),
            mail_providers=commonest("mail_provider"),
        )
