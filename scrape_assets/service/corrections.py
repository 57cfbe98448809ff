"""The user's own values for a lead's fields, which outrank the rules and last."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import polars as pl

from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.choices import CORRECTABLE
from scrape_assets.core.errors import FieldError, InputError, NotFoundError
from scrape_assets.core.listing import Listing
from scrape_assets.core.normalise.given import given_frames
from scrape_assets.core.normalise.listings import CONTACTS, normalise
from scrape_assets.pipeline.deduplication.building import refresh_leads
from scrape_assets.pipeline.deduplication.markers import remember_listings
from scrape_assets.pipeline.validation.mailboxes import mail_domain
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.tables.leads import LEAD_CORRECTIONS

_LONGEST_VALUE = 2000
_ANSWERS = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_OF_LEAD = """
    FROM lead_corrections WHERE campaign = $1 AND listing_id IN (
        SELECT listing_id FROM lead_listings WHERE campaign = $1 AND lead_id = $2
    )
"""
_OFFERED_TO = """
    SELECT listing_id FROM email_candidates
    WHERE campaign = ? AND listing_id IN ?::VARCHAR[] AND email = ? ORDER BY rank
"""


def correct_lead(warehouse: Warehouse, slug: str, lead_id: str, values: Mapping[str, str]) -> None:
    """Set these fields, at once. An empty value makes a blank."""
    campaign = Campaigns(warehouse.home).load(slug)
    _check_fields(list(values))
    with warehouse.transaction() as session:
        lead = _lead(session, slug, lead_id)
        country = _normalised("country", values["country"], None) if "country" in values else None
        region = country or lead["country"] or campaign.region
        tidy = {field: _normalised(field, text, region) for field, text in values.items()}
        _refuse_unusable(session, slug, tidy)
        _remove(session, slug, lead_id, list(tidy))
        now = datetime.now(UTC)
        for field, value in tidy.items():
            listing_id = _listing_for(session, slug, lead, field, value)
            row = {"listing_id": listing_id, "field": field, "value": value, "corrected_at": now}
            session.append(LEAD_CORRECTIONS, slug, LEAD_CORRECTIONS.frame([row]))
        _apply(session, campaign, lead_id, "correct", list(tidy))
    remember_listings(warehouse, slug)
    warehouse.publish()


def undo_corrections(warehouse: Warehouse, slug: str, lead_id: str, fields: Sequence[str]) -> None:
    """Leave these fields to the rules again."""
    campaign = Campaigns(warehouse.home).load(slug)
    _check_fields(fields)
    with warehouse.transaction() as session:
        _lead(session, slug, lead_id)
        if missing := set(fields) - set(_corrections(session, slug, lead_id)["field"]):
            raise InputError(f"{lead_id} has no correction of its {min(missing)}")
        _remove(session, slug, lead_id, fields)
        _apply(session, campaign, lead_id, "uncorrect", fields)
    remember_listings(warehouse, slug)
    warehouse.publish()


def list_corrections(warehouse: Warehouse, slug: str, lead_id: str) -> pl.DataFrame:
    with warehouse.transaction() as session:
        _lead(session, slug, lead_id)
        return _corrections(session, slug, lead_id)


def _corrections(session: Session, slug: str, lead_id: str) -> pl.DataFrame:
    columns = "SELECT DISTINCT ON (field) field, value, corrected_at"
    return session.query(f"{columns} {_OF_LEAD} ORDER BY field, corrected_at DESC", [slug, lead_id])


def _check_fields(fields: Sequence[str]) -> None:
    if not fields:
        raise InputError("name a field to correct")
    if unknown := [field for field in fields if field not in CORRECTABLE]:
        raise InputError(f"{unknown[0]!r} cannot be corrected: use {', '.join(CORRECTABLE)}")


def _lead(session: Session, slug: str, lead_id: str) -> dict[str, Any]:
    sql = "FROM deduplicated_leads WHERE campaign = ? AND lead_id = ?"
    for lead in session.query(sql, [slug, lead_id]).to_dicts():
        return lead
    raise NotFoundError(f"campaign {slug} has no lead {lead_id!r}")


def _normalised(field: str, text: str, region: str | None) -> str:
    """The value as an import would store it."""
    if field == "closed":
        if (answer := _ANSWERS.get(text.strip().lower())) is None:
            raise FieldError((field, "must be true or false"))
        return answer
    if not text.strip():
        return ""
    if len(text) > _LONGEST_VALUE:
        raise FieldError((field, f"is longer than {_LONGEST_VALUE:,} characters"))
    given: dict[str, Any] = {f"{field}s": (text,)} if field in CONTACTS else {field: text}
    (frame,) = given_frames([Listing(source="correction", **{"name": "lead", **given})])
    rows, _ = normalise(frame, region=None if field == "country" else region)
    row = next(iter(rows.to_dicts()), {})
    value: str | None = row.get(field)
    if value is None or (field == "email" and mail_domain(value) is None):
        raise FieldError((field, next(iter(row.get("warnings", ())), f"{text[:80]!r} is not one")))
    if row.get(f"other_{field}s"):
        raise FieldError((field, "give only one"))
    return value


def _refuse_unusable(session: Session, slug: str, values: Mapping[str, str]) -> None:
    forgotten = suppressions.forgotten(session)
    for field, value in values.items():
        if forgotten.found_in(value):
            raise FieldError((field, "holds a contact that was forgotten on request"))
    if values.get("email") in suppressions.bounced(session, slug):
        raise FieldError(("email", "has bounced: take it off the list of bounces first"))


def _listing_for(session: Session, slug: str, lead: dict[str, Any], field: str, value: str) -> str:
    """The listing that a correction stays with if the lead is split: the one that it is about."""
    offered = session.query(_OFFERED_TO, [slug, lead["listing_ids"], value])["listing_id"]
    behind_field = json.loads(lead["field_sources"] or "{}").get(field)
    return str(next(iter(offered), None) or behind_field or lead["listing_ids"][0])


def _remove(session: Session, slug: str, lead_id: str, fields: Sequence[str]) -> None:
    session.execute(f"DELETE {_OF_LEAD} AND field IN $3::VARCHAR[]", [slug, lead_id, list(fields)])


def _apply(
    session: Session, campaign: Campaign, lead_id: str, action: str, fields: Sequence[str]
) -> None:
    refresh_leads(session, campaign.name, campaign, [lead_id])
    session.audit(campaign.name, action, lead_id=lead_id, fields=list(fields))
