"""The validation stage: one lead for each listing, with its best contacts and its score."""

from contextlib import closing

import polars as pl

from scrape_assets.core.status import ChoiceReason, EmailStatus, SiteStatus
from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.pipeline.validation.blanks import fill_blanks
from scrape_assets.pipeline.validation.candidates import gather_candidates
from scrape_assets.pipeline.validation.choice import choose_emails, email_columns, email_traits
from scrape_assets.pipeline.validation.email_checks import EmailChecker
from scrape_assets.pipeline.validation.hosted import with_hosted_addresses, with_hosted_phones
from scrape_assets.pipeline.validation.mailboxes import mail_domains
from scrape_assets.pipeline.validation.phones import phone_columns
from scrape_assets.pipeline.validation.score import with_scores
from scrape_assets.pipeline.validation.site_facts import with_site_facts
from scrape_assets.pipeline.validation.smtp import Mailbox
from scrape_assets.pipeline.validation.verdict_store import Check
from scrape_assets.pipeline.validation.verdicts import MailEvidence
from scrape_assets.warehouse.tables.validated import EMAIL_CANDIDATES, VALIDATED_LEADS

_MAILBOXES_PER_LEAD = 3
_HOSTS_KNOWN = 3
_CORRECTED = """
    SELECT DISTINCT listing_id, value AS email FROM lead_corrections
    WHERE campaign = ? AND field = 'email' AND value <> ''
"""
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
    matches: pl.DataFrame,
    resolver: Resolver,
) -> StageOutput:
    leads = fill_blanks(with_site_facts(listings, pages, details, matches), details)
    candidates = with_hosted_addresses(gather_candidates(leads, emails), leads, emails)
    with closing(EmailChecker(run, resolver, _hosts_read(pages))) as checker:
        decided = _decide(candidates, checker)
        if run.campaign.validation.mailbox_check:
            decided = _with_mailboxes_checked(decided, checker)
        own = _users_addresses(run, listings, checker)
    for check, count in (+checker.unanswered).items():
        problem = _UNANSWERED[check].format(count, checker.asked[check])
        run.add_message(f"{problem}; the next run asks again.")

    leads = leads.with_columns(*email_columns(leads, decided), *phone_columns(leads, phones))
    leads = with_hosted_phones(leads, phones).with_columns(site="listed_site")
    leads = with_scores(leads, run.campaign.scoring).select(VALIDATED_LEADS.schema.names())
    candidates = decided.with_columns(
        listing_id=listings["listing_id"].gather(decided["row"]),
        status_reason="evidence",
        rank=pl.int_range(1, pl.len() + 1).over("row"),
        **email_traits(),
    ).select(EMAIL_CANDIDATES.schema.names())
    candidates = pl.concat([candidates, own.join(candidates, on=EMAIL_CANDIDATES.key, how="anti")])
    return StageOutput(leads, {EMAIL_CANDIDATES: candidates}, report=_report(leads, checker))


def _hosts_read(pages: pl.DataFrame) -> list[str]:
    sites = pages.filter(role="home", status=SiteStatus.OK)["site"].head(_HOSTS_KNOWN)
    return sites.str.extract(r"^([^/:]+)").drop_nulls().to_list()


def _decide(candidates: pl.DataFrame, checker: EmailChecker) -> pl.DataFrame:
    evidence = checker.check_domains(candidates["domain"])
    checked = candidates.join(evidence, on="domain", how="left", maintain_order="left")
    return choose_emails(
        checked.with_columns(pl.col("evidence").fill_null(str(MailEvidence.BAD_SYNTAX)))
    )


def _users_addresses(
    run: RunContext, listings: pl.DataFrame, checker: EmailChecker
) -> pl.DataFrame:
    """Rows of email_candidates for the addresses that the user gave, so that they are checked."""
    given = run.warehouse.query(_CORRECTED, [run.campaign.name])
    given = given.filter(pl.col("listing_id").is_in(listings["listing_id"].implode()))
    given = given.with_columns(domain=mail_domains(given["email"]))
    checked = given.join(checker.check_domains(given["domain"]), on="domain")
    return EMAIL_CANDIDATES.frame(
        {
            "listing_id": listing_id,
            "email": email,
            "email_status": MailEvidence(evidence).status.value,
            "status_reason": evidence,
            "chosen": False,
            "reason": ChoiceReason.GIVEN_BY_USER.value,
            "mail_provider": provider,
        }
        for listing_id, email, evidence, provider in checked.drop("domain").iter_rows()
    )


def _with_mailboxes_checked(decided: pl.DataFrame, checker: EmailChecker) -> pl.DataFrame:
    """Only chosen addresses are probed. One that does not exist makes way for the next."""
    for _ in range(_MAILBOXES_PER_LEAD):
        due = decided.filter(
            "chosen",
            pl.col("email_status") == EmailStatus.DOMAIN_ACCEPTS_MAIL,
            pl.col("evidence") != MailEvidence.CATCH_ALL,
        )
        found = checker.check_mailboxes(_mailboxes(due, decided))
        if not found:
            break
        evidence = pl.col("email").replace_strict(found, default=pl.col("evidence"))
        decided = choose_emails(decided.with_columns(evidence=evidence))
    return decided


def _mailboxes(due: pl.DataFrame, decided: pl.DataFrame) -> dict[str, Mailbox]:
    local_part = pl.col("email").str.extract(r"^(.*)@")
    others = decided.filter(
        ~pl.col("chosen"), pl.col("email_status") == EmailStatus.DOMAIN_ACCEPTS_MAIL
    )
    neighbours = others.group_by("row", "domain").agg(neighbours=local_part)
    rows = due.join(neighbours, on=("row", "domain"), how="left").select(
        "email", local_part.alias("local_part"), "domain", "neighbours"
    )
    return {
        email: Mailbox(local, domain, [each for each in known or () if each.isascii()])
        for email, local, domain, known in rows.iter_rows()
    }


def _report(leads: pl.DataFrame, checker: EmailChecker) -> dict[str, int]:
    def counts(column: str, prefix: str) -> dict[str, int]:
        found = leads[column].drop_nulls().value_counts().sort(column)
        return {f"{prefix}_{value}": count for value, count in found.iter_rows()}

    return {
        "with_email": leads["email"].count(),
        "with_phone": leads["phone"].count(),
        **counts("site_match", "site"),
        **counts("email_status", "email"),
        **counts("no_email_reason", "no_email"),
        **{f"{check}_checks": count for check, count in checker.asked.items()},
    }
