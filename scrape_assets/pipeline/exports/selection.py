"""Chooses the leads of an export, and counts every one that stays out."""

from dataclasses import dataclass
from enum import StrEnum

import polars as pl

from scrape_assets.core.campaign.exports import Selection
from scrape_assets.core.choices import HeldBack
from scrape_assets.core.status import NOT_ITS_SITE, SiteStatus


class LeftOut(StrEnum):
    """Why a lead is not in an export. It is counted under the first reason that applies."""

    SUPPRESSED = "suppressed"
    CLOSED = "closed"
    NO_SOLICITATION = "no_solicitation"
    DUPLICATES = "duplicates"
    FILTERED = "filtered"
    EXPORTED_BEFORE = "exported_before"
    FOLDED = "folded"
    PAST_LIMIT = "past_limit"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    LeftOut.SUPPRESSED: "suppressed",
    LeftOut.CLOSED: "closed for good",
    LeftOut.NO_SOLICITATION: "refusing unasked offers",
    LeftOut.DUPLICATES: "already in another campaign or the CRM",
    LeftOut.FILTERED: "not matching the filters",
    LeftOut.EXPORTED_BEFORE: "exported before",
    LeftOut.FOLDED: "folded into a row with the same email",
    LeftOut.PAST_LIMIT: "past the limit",
}


@dataclass(frozen=True, slots=True)
class Chosen:
    positions: pl.Series
    """The rows to write, best first."""
    left_out: dict[LeftOut, int]


def choose(
    leads: pl.DataFrame,
    selection: Selection,
    suppressed: pl.Series,
    exported_before: pl.Series | None = None,
) -> Chosen:
    # An address is refused wherever it is used, although only one page may say so.
    refusing = leads.filter("no_solicitation")["email"].drop_nulls().implode()
    tests = {
        LeftOut.SUPPRESSED: pl.lit(suppressed),
        LeftOut.CLOSED: pl.col("closed"),
        LeftOut.NO_SOLICITATION: pl.col("no_solicitation") | pl.col("email").is_in(refusing),
        LeftOut.DUPLICATES: pl.col("duplicate_of").is_not_null(),
        LeftOut.FILTERED: ~_matches(selection),
        LeftOut.EXPORTED_BEFORE: pl.lit(False if exported_before is None else exported_before),
    }
    for held_back in set(HeldBack) & set(selection.include):
        del tests[LeftOut(held_back)]
    reason = pl.coalesce(pl.when(test).then(pl.lit(why.value)) for why, test in tests.items())
    judged = leads.select("lead_id", "name", "email", "score", reason=reason).with_row_index()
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


def describe_left_out(left_out: dict[LeftOut, int]) -> str:
    return ", ".join(f"{count:,} {why.label}" for why, count in left_out.items())


def is_anothers_site() -> pl.Expr:
    """Whether the listed site is known to be a host's or a stranger's."""
    return pl.col("site_match").is_in(NOT_ITS_SITE).fill_null(False)


def own_website() -> pl.Expr:
    return pl.when(~is_anothers_site()).then("website")


def has_own_website() -> pl.Expr:
    """A social or directory page is not a website."""
    return pl.col("website").is_not_null() & (pl.col("site_status") != SiteStatus.SOCIAL.value)


def _matches(selection: Selection) -> pl.Expr:
    tests = [
        present == wanted
        for present, wanted in (
            (pl.col("email").is_not_null(), selection.has_email),
            (pl.col("phone").is_not_null(), selection.has_phone),
            (has_own_website(), selection.has_website),
            (pl.col("email_kind"), selection.email_kind),
        )
        if wanted is not None
    ]
    if selection.min_score is not None:
        tests.append(pl.col("score") >= selection.min_score)
    if selection.categories:
        wanted = pl.select(_plain(pl.lit(pl.Series(selection.categories)))).to_series().implode()
        tests.append(pl.any_horizontal(_plain(pl.col("category", "trade")).is_in(wanted)))
    return pl.all_horizontal(True, *tests).fill_null(False)


def _plain(category: pl.Expr) -> pl.Expr:
    return category.str.to_lowercase().str.replace_all(r"[\s_-]+", " ").str.strip_chars()
