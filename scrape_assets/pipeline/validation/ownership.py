"""Decides whether an address belongs to the business, and on what evidence."""

import re
from dataclasses import dataclass

import polars as pl

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.status import ChoiceReason, ThirdParty
from scrape_assets.core.urls import company_domain, registered_domain
from scrape_assets.pages.emails.lookalikes import NAME_PATTERN, is_junk_address
from scrape_assets.pipeline.identity.names import Brand, label_of, squashed
from scrape_assets.pipeline.validation.mailboxes import MailboxKind
from scrape_assets.pipeline.validation.providers import known_outsider

# The reasons that tie an address to the business, strongest first.
TIES = (
    ChoiceReason.OWN_DOMAIN.value,
    ChoiceReason.SISTER_DOMAIN.value,
    ChoiceReason.IN_LISTING.value,
    ChoiceReason.CARRIES_NAME.value,
    ChoiceReason.FREE_MAIL.value,
    ChoiceReason.GIVEN_AS_CONTACT.value,
)
ITS_OWN_ADDRESS = [
    *TIES,
    *map(str, (ChoiceReason.OWN_BRANCH, ChoiceReason.OUTRANKED, ChoiceReason.UNDELIVERABLE)),
]
"""The reasons of the candidates that are the business's, whether chosen or not."""

_PRESENTED = 0.5
_PRESENTED_AS_CONTACT = 0.7
# More unrelated domains than this make a page a directory of members, stockists or partners.
_MOST_OTHER_DOMAINS = 2
_MOST_FREEMAIL = 5
_WEB_TRADE = re.compile(
    r"design|digital|agency|agentur|agence|hosting|creativ|kreativ|marketing|werbung|pixel|theme"
    r"|media|^web|web$|^seo|seo$|websites?$"
)


@dataclass(frozen=True, slots=True)
class _Claim:
    email: str
    domain: str | None
    name: str | None
    website: str | None
    final_url: str | None
    in_listing: bool
    third_party: str | None
    confidence: float


def with_owners(addresses: pl.DataFrame) -> pl.DataFrame:
    """Add `tie`, which is one of `TIES` or else says why the address is somebody else's.

    Also adds `is_freemail`, and moves a `box` that spells the business's name to the general ones.
    """
    at_site = (pl.col("domain") == pl.col("site").str.replace(r":\d+$", "")).fill_null(False)
    label = pl.col("domain").str.extract("^([^.]*)").str.replace_all("-", "")
    local = pl.col("email").str.extract("^([^@]*)").str.replace_all("[._-]", "")
    tie = pl.when(at_site).then(pl.lit(ChoiceReason.OWN_DOMAIN.value))
    addresses = addresses.with_columns(tie=tie, is_freemail=False, spells_name=local == label)
    elsewhere = addresses["tie"].is_null().arg_true()
    claims = addresses.select(_Claim.__slots__)[elsewhere]
    judged = pl.concat(
        pl.DataFrame(
            [_judge(_Claim(*row)) for row in some.iter_rows()],
            schema={"tie": pl.String, "is_freemail": pl.Boolean, "spells_name": pl.Boolean},
            orient="row",
        )
        for some in (claims.clear(), *claims.iter_slices(50_000))
    )
    addresses = addresses.with_columns(
        addresses[column.name].scatter(elsewhere, column) for column in judged
    )
    is_named_after_business = pl.col("spells_name") & (pl.col("box") == MailboxKind.NAMED)
    is_pattern = pl.col("email").str.contains(f"^{NAME_PATTERN}@")
    return addresses.with_columns(
        box=pl.when(is_named_after_business).then(int(MailboxKind.GENERAL)).otherwise("box"),
        tie=pl.when(is_pattern).then(pl.lit(ChoiceReason.PLACEHOLDER.value)).otherwise("tie"),
    ).drop("spells_name")


def reject_weak_ties(published: pl.DataFrame) -> pl.DataFrame:
    """Reject weakly tied addresses where the site has a better one, or lists many like them."""
    tie = pl.col("tie")
    weak = tie == ChoiceReason.GIVEN_AS_CONTACT
    # A `webmaster@` or `complaints@` at another domain is not the business's.
    is_front_office = pl.col("box") < MailboxKind.BACK_OFFICE
    # A business that shows a mailbox of its own would not give another domain's as its contact.
    has_better = (tie.is_in(TIES) & ~weak & is_front_office).any().over("site")
    is_elsewhere = weak | (tie == ChoiceReason.UNRELATED_DOMAIN)
    other_domains = pl.col("domain").filter(is_elsewhere).n_unique().over("site")
    is_free = tie == ChoiceReason.FREE_MAIL
    is_one_of_many = is_free & (is_free.sum().over("site") > _MOST_FREEMAIL)
    return published.with_columns(
        tie=pl.when(weak & (has_better | ~is_front_office | (other_domains > _MOST_OTHER_DOMAINS)))
        .then(pl.lit(ChoiceReason.UNRELATED_DOMAIN.value))
        .when(is_one_of_many)
        .then(pl.lit(ChoiceReason.ONE_OF_MANY.value))
        .otherwise(tie)
    )


def own_domains(*urls: str | None) -> tuple[str, ...]:
    return tuple(filter(None, (company_domain(url) for url in dict.fromkeys(urls) if url)))


def _judge(claim: _Claim) -> tuple[str, bool, bool]:
    domain = claim.domain or claim.email.rpartition("@")[2]
    own = own_domains(claim.website, claim.final_url)
    brand = Brand.of(claim.name, own)
    spells_name = brand.is_in(squashed(claim.email.partition("@")[0]))
    if any(domain == each or domain.endswith(f".{each}") for each in own):
        return ChoiceReason.OWN_DOMAIN, False, spells_name
    freemail = is_freemail(domain)
    return _tie(claim, domain, brand, freemail=freemail), freemail, spells_name


def _tie(claim: _Claim, domain: str, brand: Brand, *, freemail: bool) -> str:
    if claim.third_party:
        return ThirdParty(claim.third_party).reason
    label = label_of(registered_domain(domain))
    outsider = known_outsider(domain)
    # The business can be the regulator itself, or a platform's namesake (Sentry Alarms).
    if outsider and not any(spelling.startswith(label) for spelling in brand.spellings):
        return outsider.reason
    if not freemail and brand.resembles(label):
        return ChoiceReason.SISTER_DOMAIN
    if claim.in_listing:
        # Other scrapers list whatever on the site had the shape of an address.
        is_junk = claim.website and is_junk_address(claim.email)
        return ChoiceReason.PLACEHOLDER if is_junk else ChoiceReason.IN_LISTING
    if brand.resembles(squashed(claim.email.partition("@")[0])):
        return ChoiceReason.CARRIES_NAME
    if freemail:
        is_presented = claim.confidence >= _PRESENTED
        return ChoiceReason.FREE_MAIL if is_presented else ChoiceReason.NOT_GIVEN_AS_CONTACT
    if claim.confidence >= _PRESENTED_AS_CONTACT and not _WEB_TRADE.search(label):
        return ChoiceReason.GIVEN_AS_CONTACT
    return ChoiceReason.UNRELATED_DOMAIN
