"""The validation stage: one lead for each listing, with its best contacts and its score."""

from contextlib import closing

import polars as pl

from scrape_assets.core.status import EmailStatus, SiteStatus
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.pipeline.validation.blanks import fill_blanks
from scrape_assets.pipeline.validation.candidates import gather_candidates
from scrape_assets.pipeline.validation.choice import choose_emails, email_columns
from scrape_assets.pipeline.validation.email_checks import EmailChecker
from scrape_assets.pipeline.validation.phones import phone_columns
from scrape_assets.pipeline.validation.score import with_scores
from scrape_assets.pipeline.validation.verdict_store import Check
from scrape_assets.pipeline.validation.verdicts import MailEvidence
from scrape_assets.warehouse.tables.validated import EMAIL_CANDIDATES, VALIDATED_LEADS

_MAILBOXES_PER_LEAD = 3
_UNANSWERED: dict[Check, str] = {
    "domain": "DNS gave no answer for {} of {} mail domains",
    "mailbox": "Mail servers gave no verdict on {} of {} mailboxes",
    "blocklist": "The blocklist refused or failed {} of {} look-ups",
}


def validate_leads(
    run: RunContext,
    *,
    listings: pl.DataFrame,
    pages: pl.DataFrame,
    emails: pl.DataFrame,
    phones: pl.DataFrame,
    details: pl.DataFrame,
    resolver: Resolver,
) -> StageOutput:
    leads = fill_blanks(_with_site_facts(listings, pages, details), details)
    with closing(EmailChecker(run, resolver)) as checker:
        decided = _decide(gather_candidates(leads, emails), checker)
        if run.campaign.validation.mailbox_check:
            decided = _with_mailboxes_checked(decided, checker)
    for check, count in (+checker.unanswered).items():
        problem = _UNANSWERED[check].format(count, checker.asked[check])
        run.add_message(f"{problem}; the next run asks again.")

    leads = leads.with_columns(*email_columns(leads, decided), *phone_columns(leads, phones))
    leads = with_scores(leads, run.campaign.scoring).select(VALIDATED_LEADS.schema.names())
    candidates = decided.with_columns(
        listing_id=listings["listing_id"].gather(decided["row"]), status_reason="evidence"
    ).select(EMAIL_CANDIDATES.schema.names())
    return StageOutput(leads, {EMAIL_CANDIDATES: candidates}, report=_report(leads, checker))


def _with_site_facts(
    listings: pl.DataFrame, pages: pl.DataFrame, details: pl.DataFrame
) -> pl.DataFrame:
    homes = pages.filter(role="home").unique("site", keep="first")
    # Common paths are tried on the off chance, so a page that does not exist was not missed.
    is_absent = pl.col("http_status").is_in([404, 410]).fill_null(False)
    is_unread = (pl.col("status") != SiteStatus.OK) & ~is_absent
    page_facts = pages.group_by("site").agg(
        pl.col("needs_rendering").any(), has_unread_page=is_unread.any()
    )
    sites = homes.select("site", "final_url", "status", home_url="url").join(page_facts, on="site")
    has_site, has_website = pl.col("site").is_not_null(), pl.col("website").is_not_null()
    # Joined apart from the listings, whose many columns would be copied.
    facts = (
        listings.select("site", "website")
        .join(sites, on="site", how="left", maintain_order="left")
        .join(
            details.select("site", "social_links", "contact_form_url"),
            on="site",
            how="left",
            maintain_order="left",
        )
        .with_columns(
            row=pl.int_range(pl.len(), dtype=pl.UInt32),
            is_shared=has_site & pl.col("site").is_duplicated(),
            site_status=pl.when(has_site)
            .then(pl.col("status").fill_null(str(SiteStatus.NOT_CRAWLED)))
            .when(has_website)
            .then(pl.lit(str(SiteStatus.SOCIAL)))
            .otherwise(pl.lit(str(SiteStatus.NO_WEBSITE))),
            social_links=pl.when(~has_site & has_website)
            .then(pl.concat_list("website"))
            .otherwise("social_links"),
        )
    )
    return listings.hstack(facts.drop("site", "website", "status"))


def _decide(candidates: pl.DataFrame, checker: EmailChecker) -> pl.DataFrame:
    evidence = checker.check_domains(candidates["domain"])
    checked = candidates.join(evidence, on="domain", how="left", maintain_order="left")
    return choose_emails(
        checked.with_columns(pl.col("evidence").fill_null(str(MailEvidence.BAD_SYNTAX)))
    )


def _with_mailboxes_checked(decided: pl.DataFrame, checker: EmailChecker) -> pl.DataFrame:
    """Only chosen addresses are probed. One that does not exist makes way for the next."""
    for _ in range(_MAILBOXES_PER_LEAD):
        due = decided.filter(
            "chosen",
            pl.col("email_status") == EmailStatus.DOMAIN_ACCEPTS_MAIL,
            pl.col("evidence") != MailEvidence.CATCH_ALL,
        )
        found = checker.check_mailboxes(dict(due.select("email", "domain").iter_rows()))
        if not found:
            break
        evidence = pl.col("email").replace_strict(found, default=pl.col("evidence"))
        decided = choose_emails(decided.with_columns(evidence=evidence))
    return decided


def _report(leads: pl.DataFrame, checker: EmailChecker) -> dict[str, int]:
    def counts(column: str, prefix: str) -> dict[str, int]:
        found = leads[column].drop_nulls().value_counts().sort(column)
        return {f"{prefix}_{value}": count for value, count in found.iter_rows()}

    return {
        "with_email": leads["email"].count(),
        "with_phone": leads["phone"].count(),
        **counts("email_status", "email"),
        **counts("no_email_reason", "no_email"),
        **{f"{check}_checks": count for check, count in checker.asked.items()},
    }
