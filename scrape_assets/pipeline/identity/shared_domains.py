"""What a campaign's listings show of the domains that several of them share."""

from collections import Counter

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.urls import company_domain
from scrape_assets.pipeline.identity.listing import DomainUse, Listing

# A franchise has a few brands. On a large host, some names repeat too, but none is common.
_MOST_BRANDS = 6
_BRANDED_SHARE = 1 / 3


def domain_uses(listings: pl.DataFrame) -> pl.Series:
    """Each listing's `DomainUse`, or null if the others say nothing of its domain."""
    rows = listings.select("name", "website", "city", "category").with_columns(
        domain=map_distinct(listings["website"], company_domain)
    )
    shared = (
        rows.drop_nulls(["name", "domain"])
        .unique("website", keep="first", maintain_order=True)
        .filter(pl.col("domain").is_duplicated())
        .group_by("domain")
        .agg("name", "website", "city", "category")
    )
    uses = {domain: _use(domain, *columns) for domain, *columns in shared.iter_rows()}
    return rows["domain"].replace_strict(uses, default=None, return_dtype=pl.String)


def _use(domain: str, *columns: list[str]) -> DomainUse | None:
    listings = [
        Listing("", website, name, city=city, category=category)
        for name, website, city, category in zip(*columns, strict=True)
    ]
    others = [each for each in listings if not each.resembles(domain)]
    brands = Counter(word for each in others for word in each.own_words[:1])
    repeated = (count for _, count in brands.most_common(_MOST_BRANDS) if count > 1)
    branded = len(listings) - len(others) + sum(repeated)
    if branded < _BRANDED_SHARE * len(listings):
        return "host"
    return "brand" if branded > 1 else None
