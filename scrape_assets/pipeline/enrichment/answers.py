"""The answer for one of the user's own rows, which may already hold an address or a person."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from scrape_assets.core.status import EmailStatus, NoEmailReason
from scrape_assets.pages.emails.syntax import addresses_in
from scrape_assets.pages.people.names import name_key
from scrape_assets.pipeline.exports.people import People
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.validated import EMAIL_COLUMNS

Answer = dict[str, Any]
NOT_A_LISTING = "not_a_listing"
"""In place of a `NoEmailReason`, for a row with no name, site or contact, or a broken one."""
_CHECKED = """
    SELECT listing_id, source_url AS email_source_url, * EXCLUDE (listing_id) FROM email_candidates
    SEMI JOIN (
        SELECT listing_id, unnest([email] || coalesce(other_emails, [])) AS email FROM raw_listings
        WHERE campaign = $1
    ) USING (listing_id, email)
    WHERE campaign = $1
"""


@dataclass(frozen=True)
class Answers:
    leads: Mapping[str, Answer]
    """By `listing_id`."""
    withheld: Mapping[str, str]
    """The reason, by `lead_id`."""
    checked: Mapping[tuple[str, str], Answer]
    """The verdicts on the user's own addresses, by `listing_id` and address."""
    own_addresses: Mapping[tuple[str, str], Answer]
    """By `lead_id` and the key of a person's name."""

    @classmethod
    def read(
        cls,
        session: Session,
        campaign: str,
        leads: pl.DataFrame,
        people: People,
        withheld: Mapping[str, str],
    ) -> Self:
        is_dead = pl.col("email").is_in(suppressions.bounced(session, campaign))
        status = pl.when(is_dead).then(pl.lit(EmailStatus.NO_MAIL.value)).otherwise("email_status")
        checked = session.query(_CHECKED, [campaign]).with_columns(email_status=status)
        named = people.rows.select("lead_id", "name", "email").join(
            people.addresses.filter(pl.col("no_solicitation").ne_missing(True)),
            on=["lead_id", "email"],
        )
        return cls(
            {listing: lead for lead in leads.to_dicts() for listing in lead["listing_ids"]},
            withheld,
            {(row["listing_id"], row["email"]): row for row in checked.to_dicts()},
            {(row["lead_id"], name_key(row["name"])): row for row in named.to_dicts()},
        )

    def for_row(self, listing_id: str | None, given_email: str, person: str | None) -> Answer:
        """The lead's columns, in which `email` is the row's own if it has one.

        `other_email` is then the lead's, if that differs. A person gets nobody else's address.
        """
        if listing_id is None or (lead := self.leads.get(listing_id)) is None:
            return {"no_email_reason": NOT_A_LISTING}
        if reason := self.withheld.get(lead["lead_id"]):
            return {"no_email_reason": reason}
        known: Mapping[str, Any] | None = None
        reason = None
        if given := next(iter(addresses_in(given_email.lower())), None):
            known = self.checked.get((listing_id, given), {"email": given})
        elif person:
            known = self.own_addresses.get((lead["lead_id"], name_key(person)))
            if not known and lead["email_kind"] == "named":
                known, reason = {}, NoEmailReason.NONE_PUBLISHED.value
        if known is None or known.get("email") == lead["email"]:
            return {**lead, "other_email": None}
        own = {name: known.get(name) for name in EMAIL_COLUMNS}
        return {**lead, **own, "other_email": lead["email"], "no_email_reason": reason}
