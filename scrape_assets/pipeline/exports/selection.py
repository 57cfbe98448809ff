"""Chooses the leads of an export, and counts every one that stays out."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import polars as pl

from scrape_assets.core.campaign.exports import Selection
from scrape_assets.core.choices import HeldBack, Preset
from scrape_assets.core.status import NOT_ITS_SITE


class LeftOut(StrEnum):
    """Why a lead is not in an export. It is counted under the first reason that applies."""

    SUPPRESSED = "suppressed"
    CLOSED = "closed"
    NO_SOLICITATION = "no_solicitation"
    DUPLICATES = "duplicates"
    OLD_SEARCH = "old_search"
    FILTERED = "filtered"
    EXPORTED_BEFORE = "exported_before"
    FOLDED = "folded"
    PAST_LIMIT = "past_limit"
    GONE = "gone"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    LeftOut.SUPPRESSED: "suppressed",
    LeftOut.CLOSED: "closed for good",
    LeftOut.NO_SOLICITATION: "refusing unasked offers",
    LeftOut.DUPLICATES: "already in another campaign or the CRM",
    LeftOut.OLD_SEARCH: "from a search that has changed",
    LeftOut.FILTERED: "not matching the filters",
    LeftOut.EXPORTED_BEFORE: "exported before",
    LeftOut.FOLDED: "folded into a row with the same email",
    LeftOut.PAST_LIMIT: "past the limit",
    LeftOut.GONE: "merged, dropped or changed since",
}


@dataclass(frozen=True, slots=True)
class Chosen:
    positions: pl.Series
    """The rows to write, best first."""
    left_out: dict[LeftOut, int]


@dataclass(frozen=True, slots=True)
class Facts:
    """What is known of each lead beside its columns."""

    suppressed: pl.Series
    wanted: pl.Series
    """Whether the filters hold."""
    exported_before: pl.Series | None


def choose(leads: pl.DataFrame, selection: Selection, facts: Facts, *, only_wanted: bool) -> Chosen:
    """With `only_wanted`, the leads that fail the filters are not even counted."""
    # Instantly refuses a row without an address.
    is_useless = pl.col("email").is_null() & (selection.preset is Preset.INSTANTLY)
    tests = {
        LeftOut.SUPPRESSED: pl.lit(facts.suppressed),
        LeftOut.CLOSED: pl.col("closed"),
        LeftOut.NO_SOLICITATION: is_refusing(leads),
        LeftOut.DUPLICATES: pl.col("duplicate_of").is_not_null(),
        LeftOut.OLD_SEARCH: pl.col("from_old_search"),
        LeftOut.FILTERED: pl.lit(~facts.wanted) | is_useless,
        LeftOut.EXPORTED_BEFORE: pl.lit(
            False if facts.exported_before is None else facts.exported_before
        ),
    }
    for held_back in set(HeldBack) & set(selection.include):
        del tests[LeftOut(held_back)]
    reason = pl.coalesce(pl.when(test).then(pl.lit(why.value)) for why, test in tests.items())
    judged = leads.select("lead_id", "name", "email", "score", reason=reason).with_row_index()
    judged = judged.filter(facts.wanted) if only_wanted else judged
    counts = dict(judged["reason"].value_counts().iter_rows())
    wanted = judged.filter(pl.col("reason").is_null()).sort(
        "score", "name", "lead_id", descending=[True, False, False], nulls_last=True
    )
    email = pl.col("email")
    kept = wanted.filter(email.is_null() | email.is_first_distinct() | selection.per_location)
    counts[LeftOut.FOLDED] = wanted.height - kept.height
    best = kept["index"].slice(0, selection.limit)
    counts[LeftOut.PAST_LIMIT] = kept.height - len(best)
    return Chosen(best, {why: counts[why] for why in LeftOut if counts.get(why)})


def is_refusing(leads: pl.DataFrame) -> pl.Expr:
    """An address is refused wherever it is used, although only one page may say so."""
    refusing = leads.filter("no_solicitation")["email"].drop_nulls().implode()
    return pl.col("no_solicitation") | pl.col("email").is_in(refusing)


def describe_left_out(left_out: Mapping[str, int] | Mapping[LeftOut, int]) -> str:
    return ", ".join(f"{count:,} {LeftOut(why).label}" for why, count in left_out.items())


def is_anothers_site() -> pl.Expr:
    """Whether the listed site is known to be a host's or a stranger's."""
    return pl.col("site_match").is_in(NOT_ITS_SITE).fill_null(False)


def own_website() -> pl.Expr:
    return pl.when(~is_anothers_site()).then("website")
