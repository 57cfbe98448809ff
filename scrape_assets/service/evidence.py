"""The listings, pages, contacts and merges that one lead was built from."""

import json
from typing import Any

import polars as pl

from scrape_assets.core.errors import NotFoundError
from scrape_assets.core.status import NOT_ITS_SITE, ChoiceReason
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.validation.ownership import TIES
from scrape_assets.service.lead_records import Evidence, Lead
from scrape_assets.service.leads import WITHHELD, LeadReader
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.frames import redact_frame, rows_holding
from scrape_assets.warehouse.published import browse_published

_DETAILS = ("score_parts", "field_sources", "social_links", "contact_form_url")
_LISTINGS = """
SELECT listing_id, listed, source, name, address, city, website, site, email, phone
FROM raw_listings WHERE campaign = $1 AND listing_id IN $2::VARCHAR[] ORDER BY listing_id
"""
_EMAILS = """
WITH considered AS (
    FROM email_candidates WHERE campaign = $1 AND listing_id IN $2::VARCHAR[]
), published AS (
    SELECT email, source_url, snippet, method, confidence, fetched_at FROM extracted_emails
    WHERE campaign = $1 AND site IN $3::VARCHAR[]
)
SELECT DISTINCT ON (considered.email) considered.* EXCLUDE (chosen, listing_id),
    considered.email IS NOT DISTINCT FROM $4 AS chosen, snippet, method, confidence, fetched_at
FROM considered LEFT JOIN published
    ON published.email = considered.email AND considered.source_url IS NOT NULL
ORDER BY considered.email, considered.chosen DESC, confidence DESC NULLS LAST
"""
_PHONES = """
SELECT DISTINCT ON (phone) phone, kind, source_url, method, confidence FROM extracted_phones
WHERE campaign = $1 AND site IN $2::VARCHAR[] ORDER BY confidence DESC, phone
"""
_PEOPLE = """
SELECT name, title, is_leader, email, phone, source_url, snippet FROM lead_people
WHERE campaign = $1 AND lead_id = $2 ORDER BY rank
"""
_PAGES = """
SELECT url, role, status, reason, http_status, fetched_at FROM contact_pages
WHERE campaign = $1 AND site IN $2::VARCHAR[] ORDER BY role <> 'home', url
"""
_MERGES = """
SELECT listing_id, other_listing_id, reason FROM lead_merges
WHERE campaign = $1 AND lead_id = $2 ORDER BY ALL
"""


def lead_evidence(store: Store, slug: str, lead_id: str) -> Evidence:
    store.campaigns.require(slug)
    with browse_published(store.home) as session:
        reader = LeadReader(store, session, slug)
        if (lead := reader.by_id([lead_id]).get(lead_id)) is None:
            raise NotFoundError(f"campaign {slug} has no lead {lead_id!r}")
        return _evidence(reader, lead)


def _evidence(reader: LeadReader, lead: Lead) -> Evidence:
    def rows(sql: str, *params: object) -> pl.DataFrame:
        return reader.session.query(sql, [reader.slug, *params])

    def shown(frame: pl.DataFrame) -> list[dict[str, Any]]:
        # Searching a whole frame is slow, and seldom finds anything.
        if reader.holds_suppressed(*(str(value) for row in frame.iter_rows() for value in row)):
            frame = redact_frame(frame, reader.suppressed, WITHHELD)
        return frame.to_dicts()

    listings = rows(_LISTINGS, lead.listing_ids)
    sites = listings["site"].drop_nulls().to_list()
    emails, phones = rows(_EMAILS, lead.listing_ids, sites, lead.email), rows(_PHONES, sites)
    if lead.site_match in NOT_ITS_SITE:
        phones = phones.filter(pl.col("phone").eq_missing(lead.phone))
    emails = _with_users_word(emails, lead, suppressions.bounced(reader.session, reader.slug))
    emails = emails.sort("chosen", "confidence", descending=True, nulls_last=True)
    people = rows(_PEOPLE, lead.lead_id)
    if reader.holds_suppressed(*people["email"], *people["phone"]):
        refusing = rows_holding(people.select("email", "phone"), reader.suppressed)
        people = people.filter(~refusing).with_columns(snippet=None)
    if lead.suppressed:
        emails, phones, people = emails.clear(), phones.clear(), people.clear()
        listings = listings.with_columns(email=None, phone=None)
    elif reader.holds_suppressed(*emails["email"], *phones["phone"]):
        # A neighbour's snippet may show the contact cut short, or in a disguise.
        emails = emails.with_columns(snippet=None)
    (details,) = shown(reader.rows([lead.lead_id]).select(_DETAILS))
    sources = json.loads(details["field_sources"] or "{}")
    return Evidence.model_validate(
        {
            "lead": lead,
            "score_parts": json.loads(details["score_parts"] or "{}"),
            "field_sources": {field: listing for field, listing in sources.items() if listing},
            "social_links": details["social_links"] or [],
            "contact_form_url": details["contact_form_url"],
            "emails": [row for row in shown(emails) if row["email"]],
            "phones": [row for row in shown(phones) if row["phone"]],
            "people": shown(people),
            "pages": shown(rows(_PAGES, sites)),
            "listings": shown(listings),
            "merges": rows(_MERGES, lead.lead_id).to_dicts() if lead.listing_ids[1:] else [],
        }
    )


def _with_users_word(emails: pl.DataFrame, lead: Lead, bounced: list[str]) -> pl.DataFrame:
    """The stored reasons are the rules', which a bounce or a correction has overruled since."""
    is_corrected = "email" in (lead.corrected or ())
    chosen, reason = pl.col("chosen"), pl.col("reason")
    was_chosen = reason.is_in([*TIES, ChoiceReason.OWN_BRANCH])
    overruled = {
        ChoiceReason.BOUNCED: pl.col("email").is_in(bounced),
        ChoiceReason.GIVEN_BY_USER: chosen & is_corrected,
        ChoiceReason.NEXT_BEST: chosen & (reason == ChoiceReason.OUTRANKED),
        ChoiceReason.OUTRANKED: ~chosen & was_chosen,
    }
    reasons = (pl.when(test).then(pl.lit(why.value)) for why, test in overruled.items())
    return emails.with_columns(reason=pl.coalesce(*reasons, reason))
