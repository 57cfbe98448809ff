"""A campaign's leads in memory, so that a search need not read and sort them again."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from scrape_assets.core.campaign.exports import LeadFilter
from scrape_assets.pipeline.exports.filters import as_listed, is_shown, matches, searchable
from scrape_assets.pipeline.exports.people import People
from scrape_assets.service.lead_records import Lead, LeadQuery
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS

# Over all campaigns but the one asked for last.
MAX_KEPT_LEADS = 500_000

_COLUMNS = [
    *(name for name in Lead.model_fields if name not in ("suppressed", "changes")),
    *("score_parts", "field_sources", "social_links", "contact_form_url", "trade", "email_kind"),
]
# Leads change only by a build or by something audited, such as an erasure. The file itself changes
# far more often, with every run of any campaign.
_VERSION = """
SELECT
    (SELECT max(built_at) FROM partition_builds
        WHERE campaign = ? AND asset = 'deduplicated_leads'),
    (SELECT max(erased_at) FROM suppressions),
    (SELECT count(*) FROM audit_log WHERE action NOT IN (
        'export', 'suppress', 'unsuppress', 'campaign_created', 'campaign_changed',
        'merge_leads', 'split_leads', 'undo_decision', 'export_undone', 'export_expired'
    ))
"""
_ASCENDING = ("name", "city", "category")


@dataclass(frozen=True)
class LeadIndex:
    version: object
    rows: pl.DataFrame
    _orders: dict[tuple[str, bool], pl.Series] = field(default_factory=dict)

    def as_listed(self, opted_out: pl.Series) -> pl.DataFrame:
        return as_listed(self.rows, self.rows["lead_id"].is_in(opted_out.implode()))

    def wanted(self, query: LeadFilter, opted_out: pl.Series) -> pl.Series:
        """For each row, whether the list has it. `opted_out` holds the suppressed leads' ids."""
        return matches(self.as_listed(opted_out), query) & is_shown(self.rows, query)

    def matching(self, query: LeadQuery, opted_out: pl.Series) -> pl.Series:
        """The positions of the rows that match, in the query's order."""
        descending = query.order == "desc" if query.order else query.sort not in _ASCENDING
        order = self._order(query.sort, descending=descending)
        return order.filter(self.wanted(query, opted_out).gather(order))

    def _order(self, column: str, *, descending: bool) -> pl.Series:
        if (column, descending) not in self._orders:
            key = pl.col(column).str.to_lowercase() if column in _ASCENDING else pl.col(column)
            order = pl.arg_sort_by(key, descending=descending, nulls_last=True, maintain_order=True)
            self._orders[column, descending] = self.rows.select(order).to_series()
        return self._orders[column, descending]


_kept: dict[tuple[Path, str, bool], LeadIndex] = {}
_keeping = threading.Lock()


def lead_index(session: Session, root: Path, slug: str, *, named: bool = False) -> LeadIndex:
    """The campaign's leads as the session's published copy, in the folder `root`, has them.

    With `named`, each has its named address as its email, as in an export of that kind.
    """
    version = session.query(_VERSION, [slug]).row(0)
    with _keeping:
        index = _kept.pop((root, slug, named), None)
        if index is None or index.version != version:
            leads = session.read(DEDUPLICATED_LEADS, slug, _COLUMNS)
            leads = People.read(session, slug).with_named_addresses(leads) if named else leads
            index = LeadIndex(version, searchable(session, slug, leads).rechunk())
        while sum(each.rows.height for each in _kept.values()) > MAX_KEPT_LEADS:
            del _kept[next(iter(_kept))]
        if index.rows.height:
            _kept[root, slug, named] = index
        return index
