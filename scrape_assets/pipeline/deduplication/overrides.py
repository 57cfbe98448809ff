"""What the user has said that outranks the rules: corrected values, and addresses that bounced."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.normalise.listings import own_site
from scrape_assets.core.status import (
    USABLE_EMAIL_STATUSES,
    ChoiceReason,
    EmailStatus,
    NoEmailReason,
    SiteStatus,
)
from scrape_assets.core.taxonomy import classify
from scrape_assets.pipeline.validation.mailboxes import MailboxKind, mailbox_kind
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.contacts import FACTS
from scrape_assets.warehouse.tables.leads import LEAD_CORRECTIONS
from scrape_assets.warehouse.tables.validated import EMAIL_COLUMNS

# By whether there is a website, and whether it is a site to crawl.
_UNREAD = {
    (True, True): (SiteStatus.NOT_CRAWLED, NoEmailReason.NOT_CRAWLED),
    (True, False): (SiteStatus.SOCIAL, NoEmailReason.SOCIAL_ONLY),
    (False, False): (SiteStatus.NO_WEBSITE, NoEmailReason.NO_WEBSITE),
}
# Of the listings whose choice has bounced, and of the addresses that the user gave.
_CANDIDATES = """
    SELECT * EXCLUDE (source_url), source_url AS email_source_url FROM email_candidates
    WHERE campaign = $1 AND (
        listing_id IN (
            SELECT listing_id FROM validated_leads
            WHERE campaign = $1 AND email IN (SELECT unnest($2::VARCHAR[]))
        )
        OR email IN (SELECT value FROM lead_corrections WHERE campaign = $1)
    )
    ORDER BY rank
"""


@dataclass(frozen=True)
class Overrides:
    corrections: pl.DataFrame
    bounced: list[str]
    candidates: pl.DataFrame

    @classmethod
    def read(cls, session: Session, campaign: str) -> Self:
        bounced = suppressions.bounced(session, campaign)
        candidates = session.query(_CANDIDATES, [campaign, bounced])
        return cls(session.read(LEAD_CORRECTIONS, campaign), bounced, candidates)

    def without_bounced(self, listings: pl.DataFrame) -> pl.DataFrame:
        """Validated listings, with the next best address in place of one that bounced."""
        is_dead = pl.col("email").is_in(self.bounced).fill_null(False)
        if not listings.select(is_dead.any()).item():
            return listings
        spare = self.candidates.filter(~is_dead, reason=ChoiceReason.OUTRANKED.value)
        replacements = listings.select("listing_id").join(
            spare.unique("listing_id", keep="first"),
            on="listing_id",
            how="left",
            maintain_order="left",
        )
        reason = pl.when(replacements["email"].is_null()).then(pl.lit(NoEmailReason.BOUNCED.value))
        values = {name: replacements[name] for name in EMAIL_COLUMNS}
        return listings.with_columns(
            pl.when(is_dead).then(value).otherwise(name).alias(name)
            for name, value in {**values, "no_email_reason": reason}.items()
        )

    def corrected(
        self, leads: pl.DataFrame, members: pl.DataFrame, social_hosts: Collection[str]
    ) -> pl.DataFrame:
        """Those of `leads` that have corrections, with them. `members` is as lead_listings."""
        latest = (
            self.corrections.filter(~pl.col("value").is_in(self.bounced))
            .join(members, on="listing_id")
            .sort("corrected_at")
            .unique(["lead_id", "field"], keep="last")
            # A website comes first, since it takes the old site's contacts with it.
            .sort(pl.col("field") != "website")
        )
        touched = leads.join(latest, on="lead_id", how="semi")
        rows = touched.rows_by_key("lead_id", named=True, unique=True, include_key=True)
        for lead_id, field, value in latest["lead_id", "field", "value"].iter_rows():
            if lead := rows.get(lead_id):
                lead |= self._columns(lead, field, value or None, social_hosts)
                lead["corrected"] = sorted([*(lead["corrected"] or ()), field])
                if lead["field_sources"]:
                    sources = json.loads(lead["field_sources"]) | {field: None}
                    lead["field_sources"] = json.dumps(sources, separators=(",", ":"))
        return pl.DataFrame(list(rows.values()), leads.schema, orient="row")

    def _columns(
        self, lead: dict[str, Any], field: str, value: str | None, social_hosts: Collection[str]
    ) -> dict[str, object]:
        """The corrected field, and the columns that describe it."""
        if field == "closed":
            is_closed = value == "true"
            return {field: is_closed, "closed_reason": "the user says so" if is_closed else None}
        if lead[field] == value:
            return {}
        match field:
            case "email":
                return self._email_columns(value, lead["listing_ids"])
            case "phone":
                return {field: value, "phone_source_url": None}
            case "category":
                return {field: value, "trade": value and classify(value)}
            case "website":
                return _website_columns(lead, value, own_site(value, social_hosts))
        return {field: value}

    def _email_columns(self, email: str | None, listing_ids: list[str]) -> dict[str, object]:
        blank = dict.fromkeys((*EMAIL_COLUMNS, "no_email_reason"))
        if email is None:
            return blank | {"no_email_reason": NoEmailReason.REMOVED.value}
        known = self.candidates.filter(pl.col("listing_id").is_in(listing_ids), email=email)
        found = next(iter(known.sort("rank", nulls_last=True).to_dicts()), blank)
        is_named = pl.select(mailbox_kind(pl.lit(email))).item() == MailboxKind.NAMED
        is_usable = found["email_status"] in USABLE_EMAIL_STATUSES
        return blank | {
            "email": email,
            "email_status": found["email_status"] if is_usable else EmailStatus.UNKNOWN.value,
            "email_source_url": found["email_source_url"],
            "email_confidence": 1.0,
            "email_kind": found["email_kind"] or ("named" if is_named else "role"),
            "email_is_freemail": is_freemail(email.rpartition("@")[2]),
            "no_solicitation": bool(found["no_solicitation"]),
            "mail_provider": found["mail_provider"],
        }


def _website_columns(lead: dict[str, Any], url: str | None, site: str | None) -> dict[str, object]:
    """Until a run has read the new site, the lead has nothing from any."""
    columns: dict[str, object] = {"website": url, "site": site}
    if site and site == lead["site"]:
        return columns
    status, reason = _UNREAD[bool(url), bool(site)]
    blanked = ["site_match", "site_match_reason", "contact_form_url", "social_links", *FACTS]
    blanked += ["phone", "phone_source_url"] if lead["phone_source_url"] else []
    if lead["email_source_url"] or not lead["email"]:
        blanked += EMAIL_COLUMNS
        columns["no_email_reason"] = reason.value
    return {**dict.fromkeys(blanked), **columns, "site_status": status.value}
