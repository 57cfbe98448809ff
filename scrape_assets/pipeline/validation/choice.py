"""Choosing each lead's email among its candidates, and saying why it has none."""

import polars as pl

from scrape_assets.core.status import USABLE_EMAIL_STATUSES, ChoiceReason, NoEmailReason, SiteStatus
from scrape_assets.pipeline.validation.mailboxes import MailboxKind
from scrape_assets.pipeline.validation.ownership import TIES
from scrape_assets.pipeline.validation.verdicts import MailEvidence

# Below this an address is only the target of a link that shows another.
_DOUBTED = 0.5
_STATUS_OF = {str(evidence): str(evidence.status) for evidence in MailEvidence}


def choose_emails(candidates: pl.DataFrame) -> pl.DataFrame:
    """Add `email_status`, `chosen` and `reason` to candidates that have their `evidence`."""
    status = pl.col("evidence").replace_strict(_STATUS_OF, return_dtype=pl.String)
    is_usable = pl.col("email_status").is_in([str(status) for status in USABLE_EMAIL_STATUSES])
    objection = (
        pl.when(~pl.col("tie").is_in(TIES))
        .then("tie")
        .when(~pl.col("branch"))
        .then(pl.lit(ChoiceReason.ANOTHER_BRANCH.value))
        .when(~is_usable)
        .then(pl.lit(ChoiceReason.UNDELIVERABLE.value))
    )
    ranked = (
        candidates.with_columns(email_status=status)
        .with_columns(objection=objection)
        .sort("row", pl.col("objection").is_not_null(), *_preferences(), maintain_order=True)
    )
    chosen = pl.col("row").is_first_distinct() & pl.col("objection").is_null()
    return ranked.with_columns(
        chosen=chosen,
        reason=pl.when(~chosen)
        .then(pl.col("objection").fill_null(ChoiceReason.OUTRANKED.value))
        .when("branch")
        .then(pl.lit(ChoiceReason.OWN_BRANCH.value))
        .otherwise("tie"),
    ).drop("objection")


def _preferences() -> list[pl.Expr]:
    """Sort keys, best first. The verdict is not among them: a DNS hiccup must not swap emails."""
    return [
        pl.col("box").clip(lower_bound=int(MailboxKind.NAMED)),
        pl.col("confidence") < _DOUBTED,
        pl.col("branch").is_null(),
        pl.col("tie").cast(pl.Enum(TIES), strict=False),
        pl.col("box"),
        -pl.col("pages"),
        -pl.col("confidence"),
    ]


def email_traits() -> dict[str, pl.Expr]:
    """What a lead's columns say of a candidate, beside its status and source."""
    is_named = pl.col("box") == MailboxKind.NAMED
    return {
        "email_confidence": pl.col("confidence"),
        "email_kind": pl.when(is_named).then(pl.lit("named")).otherwise(pl.lit("role")),
        "email_is_freemail": pl.col("is_freemail"),
        "no_solicitation": pl.col("no_solicitation").fill_null(False),
        "mail_provider": pl.col("mail_provider"),
    }


def email_columns(leads: pl.DataFrame, decided: pl.DataFrame) -> pl.DataFrame:
    """The email columns of `leads`, in their order.

    `leads` has `row`, `site_status`, `needs_rendering`, `has_unread_page` and `contact_form_url`.
    """
    chosen = decided.filter("chosen").select(
        "row", "email", "email_status", email_source_url="source_url", **email_traits()
    )
    emails = leads.select("row").join(chosen, on="row", how="left", maintain_order="left")
    reasons = leads.select(_no_email_reason(decided)).to_series()
    return emails.drop("row").with_columns(
        no_email_reason=pl.when(pl.col("email").is_null()).then(reasons)
    )


def _no_email_reason(decided: pl.DataFrame) -> pl.Expr:
    def passed_over(why: pl.Expr) -> pl.Expr:
        return pl.col("row").is_in(decided.filter(why)["row"].implode())

    reason, site = pl.col("reason"), pl.col("site_status")
    is_third_party = ~pl.col("tie").is_in([*TIES, ChoiceReason.PLACEHOLDER.value])
    causes = {
        NoEmailReason.UNDELIVERABLE: passed_over(reason == ChoiceReason.UNDELIVERABLE),
        NoEmailReason.OTHER_BRANCH_ONLY: passed_over(reason == ChoiceReason.ANOTHER_BRANCH),
        NoEmailReason.NO_WEBSITE: site == SiteStatus.NO_WEBSITE,
        NoEmailReason.SOCIAL_ONLY: site == SiteStatus.SOCIAL,
        NoEmailReason.NOT_CRAWLED: site == SiteStatus.NOT_CRAWLED,
        NoEmailReason.SITE_UNRELATED: site == SiteStatus.UNRELATED,
        NoEmailReason.SITE_NOT_READ: site != SiteStatus.OK,
        NoEmailReason.NEEDS_RENDERING: pl.col("needs_rendering"),
        NoEmailReason.FORM_ONLY: pl.col("contact_form_url").is_not_null(),
        NoEmailReason.THIRD_PARTY_ONLY: passed_over(is_third_party),
        NoEmailReason.CONTACT_PAGE_NOT_READ: pl.col("has_unread_page"),
    }
    found = (pl.when(applies).then(pl.lit(str(cause))) for cause, applies in causes.items())
    return pl.coalesce(*found, pl.lit(str(NoEmailReason.NONE_PUBLISHED)))
