"""The lead score: how many ways there are to reach a business, and how reliable they are."""

import polars as pl

from scrape_assets.core.campaign.options import ScoringOptions, Tiers, Weights
from scrape_assets.core.status import EmailStatus, SiteMatch, SiteStatus

_VERDICT_CREDIT = {
    EmailStatus.MAILBOX_VERIFIED: 1.0,
    EmailStatus.DOMAIN_ACCEPTS_MAIL: 0.9,
    EmailStatus.UNKNOWN: 0.6,
}
# A site that turns crawlers away is alive; one that was never asked may be.
_SITE_CREDIT = {
    SiteStatus.OK: 1.0,
    SiteStatus.ROBOTS_DENIED: 0.7,
    SiteStatus.BLOCKED: 0.7,
    SiteStatus.TOO_LARGE: 0.7,
    SiteStatus.NOT_CRAWLED: 0.5,
    SiteStatus.TIMEOUT: 0.2,
    SiteStatus.HTTP_ERROR: 0.2,
}
_GONE = (SiteStatus.DEAD, SiteStatus.PARKED, SiteStatus.UNRELATED)
_FORM_CREDIT = 0.15
_WELL_REVIEWED = 100
_MAIN_FIELDS = ("name", "address", "city", "postcode", "category", "website", "email", "phone")


def with_scores(leads: pl.DataFrame, options: ScoringOptions) -> pl.DataFrame:
    """Set `score`, `score_parts`, `completeness` and `tier` from the leads' other columns."""
    points = leads.select(**_points(options.weights), ceiling=_ceiling(options.tiers))
    parts = points.drop("ceiling").columns
    total = pl.sum_horizontal(parts)
    scores = points.with_columns(cap=(pl.col("ceiling") - total).clip(upper_bound=0)).select(
        score=(total + pl.col("cap")).cast(pl.Int64),
        score_parts=pl.struct(*parts, "cap").struct.json_encode(),
    )
    return leads.with_columns(
        *scores,
        completeness=pl.mean_horizontal(pl.col(_MAIN_FIELDS).is_not_null()).cast(pl.Float64),
    ).with_columns(tier=_tier(options.tiers))


def _points(weights: Weights) -> dict[str, pl.Expr]:
    earned = _credits()
    return {
        part: (earned[part].fill_nan(0).fill_null(0) * most).round().cast(pl.Int16)
        for part, most in _full_marks(weights).items()
    }


def _full_marks(weights: Weights) -> dict[str, int]:
    """Whole points in proportion to the weights, adding up to exactly 100."""
    given = weights.model_dump()
    exact = {part: 100 * weight / sum(given.values()) for part, weight in given.items()}
    marks = {part: int(share) for part, share in exact.items()}
    by_remainder = sorted(exact, key=lambda part: marks[part] - exact[part])
    for part in by_remainder[: 100 - sum(marks.values())]:
        marks[part] += 1
    return marks


def _credits() -> dict[str, pl.Expr]:
    """How much of each part's points a lead earns, from 0 to 1."""
    verdict = pl.col("email_status").replace_strict(_VERDICT_CREDIT, default=0.0)
    certainty = 0.5 + 0.5 * pl.col("email_confidence").fill_null(0.5)
    rating = pl.col("rating")
    scale = pl.when(rating <= 5).then(5).when(rating <= 10).then(10).otherwise(100)
    popularity = pl.col("review_count").fill_null(0).log1p() / pl.lit(_WELL_REVIEWED).log1p()
    return {
        "email": pl.when(pl.col("no_solicitation"))
        .then(0.0)
        .when(has("email"))
        .then(verdict * certainty)
        .otherwise(_FORM_CREDIT * has("contact_form_url")),
        "phone": has("phone").cast(pl.Float64),
        "website": pl.when(pl.col("site_match").ne_missing(SiteMatch.HOSTED.value)).then(
            pl.col("site_status").replace_strict(_SITE_CREDIT, default=0.0)
        ),
        "address": 0.6 * has("address") + 0.4 * (has("city") | has("postcode")),
        "reviews": 0.5 * (rating / scale).fill_null(0).clip(0, 1) + 0.5 * popularity.clip(0, 1),
        "social": (pl.col("social_links").list.len() > 0).cast(pl.Float64),
    }


def has(column: str) -> pl.Expr:
    return pl.col(column).is_not_null()


def _ceiling(tiers: Tiers) -> pl.Expr:
    """The score itself is capped, so that sorting by score and by tier agree."""
    return (
        pl.when(pl.col("closed"))
        .then(tiers.c - 1)
        .when(pl.col("site_status").is_in([str(status) for status in _GONE]))
        .then(tiers.a - 1)
        .otherwise(100)
    )


def _tier(tiers: Tiers) -> pl.Expr:
    floors = {"A": tiers.a, "B": tiers.b, "C": tiers.c}
    reached = (pl.when(pl.col("score") >= low).then(pl.lit(tier)) for tier, low in floors.items())
    return pl.coalesce(*reached, pl.lit("D"))
