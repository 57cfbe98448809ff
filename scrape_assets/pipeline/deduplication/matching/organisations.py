"""Which locations belong to one organisation."""

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.pipeline.deduplication.matching.rules import domain_of
from scrape_assets.pipeline.deduplication.matching.text import normalise_names


def organisation_keys(leads: pl.DataFrame) -> pl.Series:
    """A text that the branches of one chain share, from `lead_id`, `name`, `website` and `phone`.

    A name alone is not enough, since every town has its own Golden Dragon.
    """
    domain, lead_id = pl.col("domain"), pl.col("lead_id")
    rows = leads.select("lead_id", "phone", domain=map_distinct(leads["website"], domain_of))
    names = [normalise_names(part["name"])["name"] for part in leads.select("name").iter_slices()]
    rows = rows.with_columns(name=pl.concat(names) if names else leads["name"])
    named = rows.drop_nulls("name")
    by_phone = (
        named.drop_nulls("phone")
        .filter(pl.col("phone").is_duplicated())
        .group_by("name", "phone")
        .agg(phone_domain=domain.min(), phone_lead=lead_id.min())
    )
    by_name = (
        named.drop_nulls("domain")
        .filter(pl.col("name").is_duplicated())
        .group_by("name")
        .agg(name_domain=domain.min(), is_one=domain.min() == domain.max())
        .filter("is_one")
    )
    return (
        rows.join(by_phone, on=("name", "phone"), how="left", maintain_order="left")
        .join(by_name, on="name", how="left", maintain_order="left")
        .select(pl.coalesce(domain, "phone_domain", "name_domain", "phone_lead", lead_id))
        .to_series()
    )
