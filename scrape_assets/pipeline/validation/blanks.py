"""Fills a listing's empty fields from its site's schema.org data."""

import polars as pl

from scrape_assets.core.normalise.countries import country_code
from scrape_assets.core.normalise.text import map_distinct

_PLACE = ("address", "city", "postcode", "country")
_REVIEWS = ("rating", "review_count")
FILLED_FIELDS = ("name", *_PLACE, *_REVIEWS)


def fill_blanks(leads: pl.DataFrame, details: pl.DataFrame) -> pl.DataFrame:
    """Fill `FILLED_FIELDS` where they are null, and name those filled in `filled_from_site`."""
    offered = details.select(
        "site",
        "name",
        "address",
        "city",
        "postcode",
        country=map_distinct(details["country"], country_code),
        rating=pl.when(pl.col("rating").is_between(0, 100)).then("rating"),
        review_count=pl.when(pl.col("review_count").is_between(0, 10**12)).then("review_count"),
    )
    both = leads.select("site", "website", "home_url", "is_shared", *FILLED_FIELDS).join(
        offered, on="site", how="left", suffix="_on_site", maintain_order="left"
    )
    # A site's markup describes its head office, which a branch or a deep link may not be.
    is_same_place = (
        ~pl.col("is_shared")
        & ~pl.col("website").str.contains(r"^https?://[^/]+/[^/?]{3,}/[^/?]")
        & pl.all_horizontal(_agrees(field) for field in ("city", "postcode", "country"))
    )
    allowed = {
        "name": pl.lit(True),
        **dict.fromkeys(_PLACE, is_same_place),
        # A rating and its count come from the same reviews or not at all.
        **dict.fromkeys(_REVIEWS, is_same_place & pl.all_horizontal(pl.col(_REVIEWS).is_null())),
    }
    fills = both.select(
        pl.when(allowed[field], pl.col(field).is_null()).then(f"{field}_on_site").alias(field)
        for field in FILLED_FIELDS
    )
    names = (pl.when(pl.col(field).is_not_null()).then(pl.lit(field)) for field in FILLED_FIELDS)
    filled = pl.concat_str(names, separator=" ", ignore_nulls=True).replace("", None).str.split(" ")
    return leads.with_columns(
        *(pl.col(fill.name).fill_null(fill) for fill in fills if fill.null_count() < len(fill)),
        filled_from_site=fills.select(filled).to_series(),
    )


def _agrees(field: str) -> pl.Expr:
    listed, on_site = (
        pl.col(name).str.to_lowercase().str.replace_all(r"\W", "")
        for name in (field, f"{field}_on_site")
    )
    return (listed == on_site).fill_null(True)
