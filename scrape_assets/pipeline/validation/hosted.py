"""The contacts of listings on somebody else's site: only what their own pages give for them."""

import polars as pl

from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.status import ChoiceReason, SiteMatch
from scrape_assets.core.urls import company_domain
from scrape_assets.pipeline.exports.selection import is_anothers_site
from scrape_assets.pipeline.identity.listing import Listing
from scrape_assets.pipeline.identity.names import Brand, squashed
from scrape_assets.pipeline.validation.candidates import CANDIDATE_COLUMNS, classified
from scrape_assets.pipeline.validation.ownership import TIES
from scrape_assets.pipeline.validation.phones import is_voice

_BY_NAME = (ChoiceReason.SISTER_DOMAIN.value, ChoiceReason.CARRIES_NAME.value)
_BY_NAME_OR_DOMAIN = (ChoiceReason.OWN_DOMAIN.value, *_BY_NAME)
# A page with more that nothing ties to the business also presents others.
_MOST_UNTIED_ADDRESSES = 1
_MOST_NUMBERS = 2


def with_hosted_addresses(
    candidates: pl.DataFrame, leads: pl.DataFrame, emails: pl.DataFrame
) -> pl.DataFrame:
    """Add the addresses on hosted listings' pages, and reject the site owner's among the listed.

    Other scrapers list whatever the linked site showed.
    """
    guests = leads.filter(is_anothers_site())
    if guests.is_empty():
        return candidates
    shown = _judged(_on_own_pages(guests, emails, "email"))
    owners = (
        candidates.select("row", "email")
        .join(guests.select("row", site="listed_site"), on="row")
        .join(emails, on=["site", "email"], how="semi")
        .select("row", "email", is_owners=True)
    )
    listed = candidates.join(owners, on=["row", "email"], how="left", maintain_order="left")
    is_named = pl.col("tie").is_in(_BY_NAME)
    tie = pl.when(pl.col("is_owners") & ~is_named).then(pl.lit(ChoiceReason.SITE_OWNERS.value))
    listed = listed.with_columns(tie=tie.otherwise("tie")).drop("is_owners")
    return pl.concat([shown, listed]).unique(["row", "email"], keep="first", maintain_order=True)


def _on_own_pages(guests: pl.DataFrame, contacts: pl.DataFrame, value: str) -> pl.DataFrame:
    """The contacts on each listing's own pages, with `is_hosts` if they are elsewhere too."""
    guests = guests.filter(pl.col("site_match") == SiteMatch.HOSTED.value).select(
        "row", "name", "city", "website", "own_pages", site="listed_site", page="own_pages"
    )
    on_pages = contacts.join(guests, on="site", how="semi").with_columns(page="page_urls")
    found = (
        guests.explode("page", empty_as_null=False)
        .join(on_pages.explode("page"), on=["site", "page"], maintain_order="left")
        .unique(["row", value], keep="first", maintain_order=True)
    )
    return found.with_columns(host=map_distinct(found["source_url"], company_domain)).with_columns(
        is_hosts=(pl.col("page_urls").list.set_difference("own_pages").list.len() > 0)
        # Tenants with a subdomain each are sites of their own, under the host's one footer.
        | (pl.col("site").n_unique().over("host", value) > 1)
    )


def _judged(found: pl.DataFrame) -> pl.DataFrame:
    host, domain = pl.col("host"), pl.col("email").str.extract("@(.*)")
    names = found.select("name", "city", "email", "host", "is_hosts").iter_rows()
    found = found.with_columns(
        carries_name=pl.Series([_carries_name(*row) for row in names], dtype=pl.Boolean),
        listed_domain=map_distinct(found["website"], company_domain),
        is_at_host=domain.str.contains(host.str.extract("^([^.]*)"), literal=True),
    )
    judged = classified(
        found.with_columns(
            # Only a domain that forwards to the host is the business's own.
            website=pl.when(pl.col("listed_domain") != host).then("website"),
            site=pl.lit(None, pl.String),
            final_url=pl.lit(None, pl.String),
            in_listing=False,
            pages=pl.col("page_urls").list.len().cast(pl.Int32),
        )
    )
    is_hosts = (pl.col("is_hosts") | pl.col("is_at_host")) & ~pl.col("carries_name")
    is_untied = pl.col("tie").is_in(TIES) & ~pl.col("tie").is_in(_BY_NAME_OR_DOMAIN) & ~is_hosts
    tie = (
        pl.when(is_hosts)
        .then(pl.lit(ChoiceReason.SITE_OWNERS.value))
        .when(is_untied & (is_untied.sum().over("row") > _MOST_UNTIED_ADDRESSES))
        .then(pl.lit(ChoiceReason.ONE_OF_MANY.value))
        .otherwise("tie")
    )
    return judged.with_columns(tie=tie).select(*CANDIDATE_COLUMNS, branch=pl.lit(None, pl.Boolean))


def _carries_name(
    name: str | None, city: str | None, email: str, host: str | None, is_elsewhere: bool
) -> bool:
    """The whole name; or a word of it (`salma@`), for an address that only its own page has."""
    local = squashed(email.partition("@")[0])
    own = (w for w in Listing("", "", name, city=city).own_words if w not in (host or ""))
    has_word = not is_elsewhere and any(len(word) > 3 and word in local for word in own)
    return has_word or Brand.of(name, ()).resembles(local)


def with_hosted_phones(leads: pl.DataFrame, phones: pl.DataFrame) -> pl.DataFrame:
    """Give a hosted listing without a phone the number that only its own page shows."""
    without = leads.filter(pl.col("phone").is_null())
    found = _on_own_pages(without, phones.filter(is_voice()), "phone")
    best = (
        found.filter(~pl.col("is_hosts"))
        .filter(pl.len().over("row") <= _MOST_NUMBERS)
        .sort("confidence", descending=True, maintain_order=True)
        .unique("row", keep="first")
    )
    return leads.with_columns(
        leads[name].clone().scatter(best["row"], best[column])
        for name, column in (("phone", "phone"), ("phone_source_url", "source_url"))
    )
