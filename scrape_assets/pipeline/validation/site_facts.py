"""Joins each listing to what is known of its site. A site that is not its own gives it nothing."""

import polars as pl

from scrape_assets.core.status import SiteMatch, SiteStatus
from scrape_assets.pipeline.exports.selection import is_anothers_site
from scrape_assets.pipeline.identity.closure import closed_by_name
from scrape_assets.pipeline.validation.listed_links import listed_profiles
from scrape_assets.warehouse.tables.contacts import FACTS


def with_site_facts(
    listings: pl.DataFrame, pages: pl.DataFrame, details: pl.DataFrame, matches: pl.DataFrame
) -> pl.DataFrame:
    """`site` becomes null where it is a host's or a stranger's; `listed_site` keeps the key."""
    match, status = pl.col("site_match"), pl.col("site_status")
    has_site, has_website = pl.col("listed_site").is_not_null(), pl.col("website").is_not_null()
    is_social = status == SiteStatus.SOCIAL.value
    # Joined apart from the listings, whose many columns would be copied.
    facts = (
        listings.select(
            "listing_id", "site", "website", "name", "closed", listed_booking="booking_url"
        )
        .join(matches, on=["site", "listing_id"], how="left", maintain_order="left")
        .join(_sites(pages), on="site", how="left", maintain_order="left")
        .join(_listed_pages(pages), on=["site", "website"], how="left", maintain_order="left")
        .with_columns(
            listed_site="site",
            site=pl.when(~is_anothers_site()).then("site"),
        )
        .join(
            details.select("site", "social_links", "contact_form_url", *FACTS),
            on="site",
            how="left",
            maintain_order="left",
        )
        .with_columns(
            row=pl.int_range(pl.len(), dtype=pl.UInt32),
            is_shared=pl.col("site").is_not_null() & pl.col("site").is_duplicated(),
            site_status=pl.when(match == SiteMatch.UNRELATED.value)
            .then(pl.lit(SiteStatus.UNRELATED.value))
            .when(has_site)
            .then(pl.col("status").fill_null(SiteStatus.NOT_CRAWLED.value))
            .when(has_website)
            .then(pl.lit(SiteStatus.SOCIAL.value))
            .otherwise(pl.lit(SiteStatus.NO_WEBSITE.value)),
            social_links=_with_listed(
                pl.when(~has_site & has_website)
                .then(pl.concat_list("website"))
                .otherwise("social_links"),
                listed_profiles(listings),
            ),
            booking_url=pl.coalesce("listed_booking", "booking_url"),
            # On a host, only the listing's own page matters.
            has_unread_page=pl.when(match == SiteMatch.HOSTED.value)
            .then("is_listed_page_unread")
            .otherwise(
                pl.col("has_unread_page") | pl.col("is_listed_page_unread").fill_null(False)
            ),
            closed_reason=_closed_reason(),
        )
        .with_columns(
            closed=pl.col("closed_reason").is_not_null(),
            site_match=pl.when(is_social).then(pl.lit(SiteMatch.HOSTED.value)).otherwise(match),
            site_match_reason=pl.when(is_social)
            .then(pl.lit("its page is on a social network or in a directory"))
            .otherwise("site_match_reason"),
        )
    )
    facts = facts.drop("status", "is_listed_page_unread", "listed_booking")
    return listings.with_columns(facts.iter_columns())


def _with_listed(found: pl.Expr, listed: pl.Series) -> pl.Expr:
    if not listed.count():
        return found
    both = pl.concat_list(found.fill_null([]), pl.lit(listed)).list.unique(maintain_order=True)
    return pl.when(listed.is_null()).then(found).otherwise(both)


def _is_unread() -> pl.Expr:
    # Common paths are tried on the off chance, so a page that does not exist was not missed.
    is_absent = pl.col("http_status").is_in([404, 410]).fill_null(False)
    return (pl.col("status") != SiteStatus.OK.value) & ~is_absent


def _sites(pages: pl.DataFrame) -> pl.DataFrame:
    homes = pages.filter(role="home").unique("site", keep="first")
    facts = pages.group_by("site").agg(
        pl.col("needs_rendering").any(),
        has_unread_page=(_is_unread() & (pl.col("role") != "listed")).any(),
    )
    return homes.select("site", "final_url", "status", home_url="url").join(facts, on="site")


def _listed_pages(pages: pl.DataFrame) -> pl.DataFrame:
    listed = pages.filter(role="listed")
    return listed.select("site", website="url", is_listed_page_unread=_is_unread())


def _closed_reason() -> pl.Expr:
    return pl.coalesce(
        pl.when("closed").then(pl.lit("its source says so")),
        pl.when(closed_by_name(pl.col("name"))).then(pl.lit("its name says so")),
        "closed_reason",
    )
