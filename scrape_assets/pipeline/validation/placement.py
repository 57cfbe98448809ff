"""Runs branch matching on the sites that may belong to a chain."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import polars as pl

from scrape_assets.pipeline.validation.branches import (
    NUMBERED_BRANCH,
    Branch,
    PublishedAddress,
    place_addresses,
    towns,
)
from scrape_assets.pipeline.validation.mailboxes import ROLE_WORDS
from scrape_assets.pipeline.validation.ownership import own_domains

_OWN = pl.Schema({"row": pl.UInt32, "email": pl.String})
_LOCAL = pl.Schema({"site": pl.String, "email": pl.String, "is_place": pl.Boolean})


def place(leads: pl.DataFrame, addresses: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each listing's (`row`) own branch addresses, and all those that serve just one branch.

    `addresses` has `site` and the fields of `PublishedAddress`. In the second frame, `is_place`
    says that the address is named after the branch.
    """
    sites = _possible_chains(leads, addresses)
    own: list[tuple[int, str]] = []
    local: list[tuple[str, str, bool]] = []
    for (site, listings), (_, found) in zip(
        _by_site(leads.select("site", "final_url", *Branch.__slots__), sites),
        _by_site(addresses.select("site", *PublishedAddress.__slots__), sites),
        strict=True,
    ):
        branches = [Branch(*row[2:]) for row in listings]
        domains = own_domains(branches[0].website, listings[0][1])
        placement = place_addresses(
            branches, [PublishedAddress(*row[1:]) for row in found], domains
        )
        own.extend(placement.own)
        local.extend((site, each, each in placement.named_after_place) for each in placement.local)
    return pl.DataFrame(own, _OWN, orient="row"), pl.DataFrame(local, _LOCAL, orient="row")


def _possible_chains(leads: pl.DataFrame, addresses: pl.DataFrame) -> pl.DataFrame:
    """Sites with several listings, and those whose addresses suggest branches."""
    shared = leads.filter("is_shared").select("site").join(addresses, on="site", how="semi")
    rivals = addresses.filter(pl.col("site").is_duplicated()).join(
        leads.select("site", "website", "city", "is_shared").filter(~pl.col("is_shared")), on="site"
    )
    if rivals.is_empty():
        return shared
    email = pl.col("email")
    local_words = email.str.extract("^([^@]*)").str.extract_all("[a-z]+")
    place_name = local_words.list.filter(~pl.element().is_in(ROLE_WORDS)).list.join("")
    city = pl.col("city").str.to_lowercase().str.replace_all("[^a-z]", "")
    hint = (
        place_name.is_in(list(towns()))
        | email.str.contains(NUMBERED_BRANCH.pattern)
        | ((city != "") & email.str.replace_all("[._-]", "").str.contains(city, literal=True))
        | (pl.col("page_urls").list.contains(pl.col("website")) & ~pl.col("on_home_page"))
    )
    return pl.concat([shared, rivals.filter(hint).select("site")])


def _by_site(
    rows: pl.DataFrame, sites: pl.DataFrame
) -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
    wanted = rows.join(sites, on="site", how="semi", maintain_order="left")
    in_order = wanted.sort("site", maintain_order=True).iter_rows()
    for site, group in groupby(in_order, key=lambda row: row[0]):
        yield site, list(group)
