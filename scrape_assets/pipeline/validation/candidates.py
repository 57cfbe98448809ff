"""The addresses that each listing could take as its email."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import polars as pl

from scrape_assets.pipeline.validation.branches import (
    NUMBERED_BRANCH,
    Branch,
    SiteEmail,
    place_addresses,
    towns,
)
from scrape_assets.pipeline.validation.mailboxes import (
    ROLE_WORDS,
    MailboxKind,
    mail_domains,
    mailbox_kind,
)
from scrape_assets.pipeline.validation.ownership import (
    TIES,
    own_domains,
    reject_weak_ties,
    with_owners,
)

# A listing's own address has no page to judge it by.
_LISTED_CONFIDENCE = 0.8
# Every branch is offered this many of its chain's addresses. The rest are recorded once, with the
# site's first listing, so that rows grow with branches plus addresses.
_MOST_SHARED = 10
_ADDRESS = ["site", "email"]
_EVIDENCE = ("source_url", "confidence", "no_solicitation", "pages")
CANDIDATE_COLUMNS = ("row", "email", "domain", "box", "tie", "is_freemail", *_EVIDENCE)
_OWN = pl.Schema({"row": pl.UInt32, "email": pl.String})
_LOCAL = pl.Schema({"site": pl.String, "email": pl.String, "is_place": pl.Boolean})


def gather_candidates(leads: pl.DataFrame, emails: pl.DataFrame) -> pl.DataFrame:
    """One row for each listing (`row`) and address, with what is known of whose it is.

    `leads` are listings with their `row` number and their site's `home_url`, `final_url` and
    `is_shared`. `branch` is true for the listing's own branch, false for another's, else null.
    """
    published = _published(leads, emails)
    listed = _listed(leads, published)
    own, local = _match_branches(leads, _business_addresses(published, listed))
    published, listed = _with_places(published, local), _with_places(listed, local)
    at_branches = own.with_columns(site=leads["site"].gather(own["row"]))
    offered = pl.concat(
        [
            _from_listings(listed, own),
            at_branches.join(published, on=_ADDRESS, maintain_order="left").select(
                *CANDIDATE_COLUMNS, branch=True
            ),
            _from_sites(leads, published),
        ]
    )
    return offered.unique(["row", "email"], keep="first", maintain_order=True)


def classified(addresses: pl.DataFrame) -> pl.DataFrame:
    """Add each address's `domain`, `box`, `tie` and `is_freemail`."""
    domain, box = mail_domains(addresses["email"]), mailbox_kind(pl.col("email"))
    owned = with_owners(addresses.with_columns(domain=domain, box=box))
    return owned.drop("name", "website", "final_url", "in_listing")


def _published(leads: pl.DataFrame, emails: pl.DataFrame) -> pl.DataFrame:
    """The sites' addresses, each site's best first."""
    sites = (
        leads.select("site", "name", "website", "home_url", "final_url", first_row="row")
        .join(emails, on="site", how="semi", maintain_order="left")
        .unique("site", keep="first")
    )
    published = (
        emails.with_columns(pages=pl.col("page_urls").list.len().fill_null(1).cast(pl.Int32))
        .select(*_ADDRESS, *_EVIDENCE, "third_party", "snippet", "page_urls")
        .join(sites, on="site")
        .with_columns(
            in_listing=False,
            on_home_page=pl.col("page_urls").list.contains(pl.col("home_url")).fill_null(False),
        )
        .drop("home_url")
    )
    return reject_weak_ties(classified(published)).sort(
        "first_row", ~pl.col("tie").is_in(TIES), "box", -pl.col("confidence"), "email"
    )


def _listed(leads: pl.DataFrame, published: pl.DataFrame) -> pl.DataFrame:
    """The listings' own addresses, with the page's evidence where their site shows them too."""
    first = leads.select("row", "email")
    others = leads.select("row", email="other_emails").drop_nulls().explode("email")
    given = pl.concat([first, others]).drop_nulls()
    holders = leads.select("site", "name", "website", "final_url", "is_shared")[given["row"]]
    evidence = published.select(*_ADDRESS, *_EVIDENCE, "third_party")
    return classified(
        given.hstack(holders)
        .join(evidence, on=_ADDRESS, how="left", maintain_order="left")
        .with_columns(
            in_listing=True,
            confidence=pl.max_horizontal("confidence", _LISTED_CONFIDENCE),
            pages=pl.col("pages").fill_null(0),
        )
    )


def _business_addresses(published: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    is_tied = pl.col("tie").is_in(TIES) & pl.col("domain").is_not_null()
    shown = published.filter(is_tied).select(*_ADDRESS, "snippet", "page_urls", "on_home_page")
    only_listed = (
        listed.filter(is_tied, pl.col("site").is_not_null())
        .select(_ADDRESS)
        .join(shown, on=_ADDRESS, how="anti", maintain_order="left")
        .unique(maintain_order=True)
    )
    return pl.concat([shown, only_listed], how="diagonal")


def _with_places(addresses: pl.DataFrame, local: pl.DataFrame) -> pl.DataFrame:
    """Add `is_local`. An address named after a place reaches a branch, not a person."""
    is_role = pl.col("is_place") & (pl.col("box") == MailboxKind.NAMED)
    return addresses.join(local, on=_ADDRESS, how="left", maintain_order="left").with_columns(
        is_local=pl.col("is_place").is_not_null(),
        box=pl.when(is_role).then(int(MailboxKind.GENERAL)).otherwise("box"),
    )


def _from_listings(listed: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    """A source that gives one listing one address of its own knows which branch it is for.

    A scraper that gives every branch all of the site's addresses does not.
    """
    is_sole = pl.col("row").is_unique() & pl.struct(_ADDRESS).is_unique()
    return listed.join(
        own.unique().with_columns(is_own=True),
        on=["row", "email"],
        how="left",
        maintain_order="left",
    ).select(
        *CANDIDATE_COLUMNS,
        branch=pl.when(pl.col("is_own") | (is_sole & (pl.col("is_shared") | pl.col("is_local"))))
        .then(True)
        .when("is_local")
        .then(False),
    )


def _from_sites(leads: pl.DataFrame, published: pl.DataFrame) -> pl.DataFrame:
    published = published.with_columns(branch=pl.when("is_local").then(False))
    rank = pl.int_range(pl.len()).over("first_row", "is_local")
    # One address of another branch is enough to explain why a branch has none.
    is_offered = rank < pl.when("is_local").then(1).otherwise(_MOST_SHARED)
    to_all = published.filter(is_offered).join(
        leads.select("row", "site"), on="site", maintain_order="left"
    )
    to_first = published.filter(~is_offered).with_columns(row="first_row")
    return pl.concat(rows.select(*CANDIDATE_COLUMNS, "branch") for rows in (to_all, to_first))


def _match_branches(
    leads: pl.DataFrame, addresses: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each listing's (`row`) own branch addresses, and all those that serve just one branch.

    `addresses` has `site` and the fields of `SiteEmail`. In the second frame, `is_place`
    says that the address is named after the branch.
    """
    sites = _possible_chains(leads, addresses)
    own: list[tuple[int, str]] = []
    local: list[tuple[str, str, bool]] = []
    for (site, listings), (_, found) in zip(
        _by_site(leads.select("site", "final_url", *Branch.__slots__), sites),
        _by_site(addresses.select("site", *SiteEmail.__slots__), sites),
        strict=True,
    ):
        branches = [Branch(*row[2:]) for row in listings]
        domains = own_domains(branches[0].website, listings[0][1])
        placement = place_addresses(branches, [SiteEmail(*row[1:]) for row in found], domains)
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
