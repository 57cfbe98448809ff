"""The addresses that each listing could take as its email."""

import polars as pl

from scrape_assets.pipeline.validation.mailboxes import MailboxKind, mailbox_kind
from scrape_assets.pipeline.validation.ownership import TIES, reject_weak_ties, with_owners
from scrape_assets.pipeline.validation.placement import place
from scrape_assets.pipeline.validation.syntax import mail_domains

# A listing's own address has no page to judge it by.
_LISTED_CONFIDENCE = 0.8
# Every branch is offered this many of its chain's addresses. The rest are recorded once, with the
# site's first listing, so that rows grow with branches plus addresses.
_MOST_SHARED = 10
_ADDRESS = ["site", "email"]
_EVIDENCE = ("source_url", "confidence", "no_solicitation")
_COLUMNS = ("row", "email", "domain", "box", "tie", "is_freemail", *_EVIDENCE)


def gather_candidates(leads: pl.DataFrame, emails: pl.DataFrame) -> pl.DataFrame:
    """One row for each listing (`row`) and address, with what is known of whose it is.

    `leads` are listings with their `row` number and their site's `home_url`, `final_url` and
    `is_shared`. `branch` is true for the listing's own branch, false for another's, else null.
    """
    published = _published(leads, emails)
    listed = _listed(leads, published)
    own, local = place(leads, _business_addresses(published, listed))
    published, listed = _with_places(published, local), _with_places(listed, local)
    at_branches = own.with_columns(site=leads["site"].gather(own["row"]))
    offered = pl.concat(
        [
            _from_listings(listed, own),
            at_branches.join(published, on=_ADDRESS, maintain_order="left").select(
                *_COLUMNS, branch=True
            ),
            _from_sites(leads, published),
        ]
    )
    return offered.unique(["row", "email"], keep="first", maintain_order=True)


def _classified(addresses: pl.DataFrame) -> pl.DataFrame:
    return with_owners(
        addresses.with_columns(
            domain=mail_domains(addresses["email"]), box=mailbox_kind(pl.col("email"))
        )
    ).drop("name", "website", "final_url", "in_listing")


def _published(leads: pl.DataFrame, emails: pl.DataFrame) -> pl.DataFrame:
    """The sites' addresses, each site's best first."""
    sites = (
        leads.select("site", "name", "website", "home_url", "final_url", first_row="row")
        .join(emails, on="site", how="semi", maintain_order="left")
        .unique("site", keep="first")
    )
    published = (
        emails.select(*_ADDRESS, *_EVIDENCE, "third_party", "snippet", "page_urls")
        .join(sites, on="site")
        .with_columns(
            in_listing=False,
            on_home_page=pl.col("page_urls").list.contains(pl.col("home_url")).fill_null(False),
        )
        .drop("home_url")
    )
    return reject_weak_ties(_classified(published)).sort(
        "first_row", ~pl.col("tie").is_in(TIES), "box", -pl.col("confidence"), "email"
    )


def _listed(leads: pl.DataFrame, published: pl.DataFrame) -> pl.DataFrame:
    """The listings' own addresses, with the page's evidence where their site shows them too."""
    first = leads.select("row", "email")
    others = leads.select("row", email="other_emails").drop_nulls().explode("email")
    given = pl.concat([first, others]).drop_nulls()
    holders = leads.select("site", "name", "website", "final_url", "is_shared")[given["row"]]
    evidence = published.select(*_ADDRESS, *_EVIDENCE, "third_party")
    return _classified(
        given.hstack(holders)
        .join(evidence, on=_ADDRESS, how="left", maintain_order="left")
        .with_columns(
            in_listing=True, confidence=pl.max_horizontal("confidence", _LISTED_CONFIDENCE)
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
        *_COLUMNS,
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
    return pl.concat(rows.select(*_COLUMNS, "branch") for rows in (to_all, to_first))
