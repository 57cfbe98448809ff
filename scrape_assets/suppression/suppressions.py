"""The list of contacts that are suppressed or forgotten."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.suppression.blocklist import FORMAT_1, Blocklist, markers_of
from scrape_assets.suppression.contacts import Contact, blocklist_of
from scrape_assets.suppression.frames import holding, redact_frame
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.tables.privacy import SUPPRESSED_LISTINGS, SUPPRESSIONS

_MARKERS = "SELECT kind, markers FROM suppressions"
_FORGOTTEN = f"{_MARKERS} WHERE forgotten_at IS NOT NULL"

DECIDING_CONTACTS = ("email", "phone", "website")
"""A lead is suppressed if one of these is."""


@dataclass(frozen=True, slots=True)
class ExportFilter:
    contacts: Blocklist = field(default_factory=Blocklist)
    listing_ids: Sequence[str] = ()
    """Listings that have said no, by a contact that is now erased."""

    def mask(self, leads: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
        """The leads with no mention of a suppressed contact, and which of them are suppressed."""
        masked = redact_frame(leads, self.contacts, "[suppressed]")
        email, phone, website = (leads[name].ne_missing(masked[name]) for name in DECIDING_CONTACTS)
        listed = leads["listing_ids"].list.eval(pl.element().is_in(list(self.listing_ids)))
        return masked, email | phone | website | listed.list.any()


def suppressed(warehouse: Warehouse | Session) -> Blocklist:
    """What no export may hold. It includes what is forgotten."""
    return _blocklist(warehouse.query(_MARKERS))


def forgotten(warehouse: Warehouse) -> Blocklist:
    """What nothing in the data folder may hold."""
    return _blocklist(warehouse.query(_FORGOTTEN))


def awaiting_erasure(warehouse: Warehouse) -> Blocklist:
    """What is forgotten but may linger, since its erasure was cut short or met a run."""
    return _blocklist(warehouse.query(f"{_FORGOTTEN} AND erased_at IS NULL"))


def for_export(warehouse: Warehouse, campaign: str) -> ExportFilter:
    with warehouse.transaction() as session:
        listings = session.query(
            "SELECT listing_id FROM suppressed_listings UNION SELECT listing_id FROM raw_listings"
            " WHERE campaign = ? AND list_contains(warnings, 'website forgotten')",
            [campaign],
        )
        return ExportFilter(suppressed(session), listings["listing_id"].to_list())


def add(session: Session, contacts: Sequence[Contact]) -> int:
    """List `contacts`, and return how many were new."""
    now = datetime.now(UTC)
    erased = _blocklist(session.query(_FORGOTTEN))
    rows = SUPPRESSIONS.frame(
        {
            "kind": contact.kind.value,
            # An address at a forgotten domain would give the domain away.
            "value": None if erased.found_in(contact.value) else contact.value,
            "marker": contact.markers[0],
            "markers": contact.markers,
            "suppressed_at": now,
        }
        for contact in dict.fromkeys(contacts)
    )
    new = rows.join(session.read(SUPPRESSIONS, None, ["marker"]), on="marker", how="anti")
    session.append(SUPPRESSIONS, None, new)
    return new.height


def remove(session: Session, contacts: Sequence[Contact]) -> int:
    """Take `contacts` off the list unless they are forgotten, and return how many went."""
    listed = (
        "FROM suppressions WHERE forgotten_at IS NULL AND marker IN ("
        " SELECT marker FROM (SELECT marker, unnest(markers) AS spelling FROM suppressions)"
        " WHERE spelling IN (SELECT unnest(?)))"
    )
    markers = [each for contact in contacts for each in markers_of(contact.kind, contact.value)]
    count = session.query(f"SELECT marker {listed}", [markers]).height
    session.execute(f"DELETE {listed}", [markers])
    return count


def mark_forgotten(session: Session, contacts: Sequence[Contact]) -> None:
    _keep_leads_suppressed(session, blocklist_of(contacts))
    add(session, contacts)
    session.execute(
        "UPDATE suppressions SET value = NULL, forgotten_at = now(), erased_at = NULL"
        " WHERE marker IN (SELECT unnest(?))",
        [[contact.markers[0] for contact in contacts]],
    )
    # Format 1 may have listed the same contact under another spelling.
    spellings = [each for contact in contacts for each in markers_of(contact.kind, contact.value)]
    sql = "UPDATE suppressions SET value = NULL WHERE list_has_any(markers, ?::VARCHAR[])"
    session.execute(sql, [[each for each in spellings if each.startswith(FORMAT_1)]])


def _keep_leads_suppressed(session: Session, erased: Blocklist) -> None:
    """Once a suppressed contact is erased, nothing else shows that its lead has said no."""
    if not (earlier := _blocklist(session.query(f"{_MARKERS} WHERE forgotten_at IS NULL"))):
        return
    columns = ", ".join(DECIDING_CONTACTS)
    leads = session.query(f"SELECT listing_ids, {columns} FROM deduplicated_leads")  # noqa: S608
    kept_out = pl.any_horizontal(
        holding(leads[name], earlier) & holding(leads[name], erased) for name in DECIDING_CONTACTS
    )
    listings = leads.filter(kept_out)["listing_ids"].explode(empty_as_null=False).unique()
    known = session.read(SUPPRESSED_LISTINGS, None)
    new = listings.to_frame("listing_id").join(known, on="listing_id", how="anti")
    session.append(SUPPRESSED_LISTINGS, None, new)


def mark_erased(session: Session) -> None:
    session.execute(
        "UPDATE suppressions SET erased_at = now()"
        " WHERE forgotten_at IS NOT NULL AND erased_at IS NULL"
    )


def _blocklist(rows: pl.DataFrame) -> Blocklist:
    return Blocklist(
        {
            ContactKind(kind): frozenset(part["markers"].explode())
            for (kind,), part in rows.group_by("kind")
        }
    )
