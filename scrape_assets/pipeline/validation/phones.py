"""Choosing each lead's phone."""

import polars as pl

_LEAST_CONFIDENCE = 0.5


def is_voice() -> pl.Expr:
    """Whether an extracted number may be a lead's phone."""
    return (pl.col("kind") != "fax") & (pl.col("confidence") >= _LEAST_CONFIDENCE)


def phone_columns(leads: pl.DataFrame, phones: pl.DataFrame) -> pl.DataFrame:
    """`phone` and `phone_source_url` of `leads`, in their order.

    The listing's number comes first, since it is the location's. Next is a number that only the
    listing's own page shows, and last the site's main number. A fax is never chosen.
    """
    places = pl.col("website", "address", "city", "postcode").str.to_lowercase()
    chains = (
        leads.filter("is_shared")
        .group_by("site")
        .agg(is_chain=pl.any_horizontal(places.drop_nulls().n_unique() > 1))
    )
    leads = leads.select("site", "website", "phone", "home_url")
    voice = (
        phones.filter(is_voice())
        .join(leads.select("site", "home_url").unique("site"), on="site", maintain_order="left")
        .join(chains, on="site", how="left", maintain_order="left")
        .with_columns(
            on_home_page=pl.col("page_urls").list.contains(pl.col("home_url")).fill_null(False),
            pages=pl.col("page_urls").list.len().fill_null(1),
        )
        .sort(
            ["confidence", "on_home_page", "pages", pl.col("kind") == "phone"],
            descending=True,
            maintain_order=True,
        )
    )
    of_branches = _on_one_listed_page(voice, leads)
    shown = phones.select("site", "phone", listed_url="source_url")
    return (
        leads.join(shown, on=["site", "phone"], how="left", maintain_order="left")
        .join(_by_page(of_branches), on=["site", "website"], how="left", maintain_order="left")
        .join(_by_site(voice, of_branches), on="site", how="left", maintain_order="left")
        .select(
            phone=pl.coalesce("phone", "page_phone", "site_phone"),
            phone_source_url=pl.when(pl.col("phone").is_not_null())
            .then("listed_url")
            .otherwise(pl.coalesce("page_url", "site_url")),
        )
    )


def _on_one_listed_page(voice: pl.DataFrame, leads: pl.DataFrame) -> pl.DataFrame:
    """Each number that one listing's page shows, and neither another's nor the home page."""
    return (
        voice.filter(~pl.col("on_home_page"))
        .explode("page_urls")
        .rename({"page_urls": "website"})
        .join(leads, on=["site", "website"], how="semi", maintain_order="left")
        .filter(pl.len().over("site", "phone") == 1)
    )


def _by_page(of_branches: pl.DataFrame) -> pl.DataFrame:
    return of_branches.unique(["site", "website"], keep="first").select(
        "site", "website", page_phone="phone", page_url="source_url"
    )


def _by_site(voice: pl.DataFrame, of_branches: pl.DataFrame) -> pl.DataFrame:
    # Among a chain's numbers, the head office's is the one that stands alone.
    alone = pl.len().over("site", "on_home_page") == 1
    return (
        voice.join(of_branches, on=["site", "phone"], how="anti", maintain_order="left")
        .filter(~pl.col("is_chain").fill_null(False) | alone)
        .unique("site", keep="first")
        .select("site", site_phone="phone", site_url="source_url")
    )
