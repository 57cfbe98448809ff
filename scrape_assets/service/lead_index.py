"""A campaign's leads in memory, so that a search need not read and sort them again."""

import re
import threading
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from scrape_assets.service.lead_records import Lead, LeadQuery
from scrape_assets.warehouse.database import Session

# Over all campaigns but the one asked for last.
MAX_KEPT_LEADS = 500_000

_COLUMNS = ", ".join(name for name in Lead.model_fields if name != "suppressed")
_LEADS = f"""
SELECT {_COLUMNS}, score_parts, field_sources, social_links, contact_form_url,
    lower(concat_ws(' ', name, email, phone, website, city, postcode, category)) AS words
FROM deduplicated_leads WHERE campaign = ?
"""  # noqa: S608
# Leads change only by a build or by something audited, such as an erasure. The file itself changes
# far more often, with every run of any campaign.
_VERSION = """
SELECT
    (SELECT max(built_at) FROM partition_builds
        WHERE campaign = ? AND asset = 'deduplicated_leads'),
    (SELECT max(erased_at) FROM suppressions),
    (SELECT count(*) FROM audit_log WHERE action NOT IN (
        'export', 'suppress', 'unsuppress', 'campaign_created', 'campaign_changed',
        'merge_leads', 'split_leads'
    ))
"""
_ASCENDING = ("name", "city", "category")
_PHONE_LIKE = re.compile(r"[+(]*\d[\d ()./-]{5,}")


@dataclass(frozen=True)
class LeadIndex:
    version: object
    rows: pl.DataFrame
    _orders: dict[tuple[str, bool], pl.Series] = field(default_factory=dict)

    def matching(self, query: LeadQuery) -> pl.Series:
        """The positions of the rows that match, in the query's order."""
        descending = query.order == "desc" if query.order else query.sort not in _ASCENDING
        order = self._order(query.sort, descending=descending)
        if not (tests := _tests(query)):
            return order
        return order.filter(self.rows.select(pl.all_horizontal(tests)).to_series().gather(order))

    def _order(self, column: str, *, descending: bool) -> pl.Series:
        if (column, descending) not in self._orders:
            key = pl.col(column).str.to_lowercase() if column in _ASCENDING else pl.col(column)
            order = pl.arg_sort_by(key, descending=descending, nulls_last=True, maintain_order=True)
            self._orders[column, descending] = self.rows.select(order).to_series()
        return self._orders[column, descending]


_kept: dict[tuple[Path, str], LeadIndex] = {}
_keeping = threading.Lock()


def lead_index(session: Session, root: Path, slug: str) -> LeadIndex:
    """The campaign's leads as the session's published copy, in the folder `root`, has them."""
    version = session.query(_VERSION, [slug]).row(0)
    with _keeping:
        index = _kept.pop((root, slug), None)
        if index is None or index.version != version:
            index = LeadIndex(version, session.query(_LEADS, [slug]).rechunk())
        while sum(each.rows.height for each in _kept.values()) > MAX_KEPT_LEADS:
            del _kept[next(iter(_kept))]
        if index.rows.height:
            _kept[root, slug] = index
        return index


def _tests(query: LeadQuery) -> list[pl.Expr]:
    tests = [
        column == wanted
        for column, wanted in (
            (pl.col("email").is_not_null(), query.has_email),
            (pl.col("phone").is_not_null(), query.has_phone),
            (pl.col("tier"), query.tier),
            (pl.col("site_status"), query.site_status and query.site_status.value),
            (pl.col("email_status"), query.email_status and query.email_status.value),
            (pl.col("no_email_reason"), query.no_email_reason),
        )
        if wanted is not None
    ]
    if query.min_score is not None:
        tests.append(pl.col("score") >= query.min_score)
    text = query.q.strip()
    if _PHONE_LIKE.fullmatch(text) and len(digits := re.sub(r"\D", "", text).lstrip("0")) >= 7:
        # Numbers are stored as E.164, and typed as they are dialled.
        return [*tests, _holds(digits) | _holds(text)]
    return [*tests, *map(_holds, set(text.split()))]


def _holds(word: str) -> pl.Expr:
    # DuckDB lowers a letter at a time, and to one letter each: İ gives i, and Σ always σ.
    lowered = "".join(letter.lower()[0] for letter in word)
    return pl.col("words").str.contains(lowered, literal=True)
