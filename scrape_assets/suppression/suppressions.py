"""The list of contacts that are suppressed or forgotten."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.core.urls import unicode_host
from scrape_assets.suppression.blocklist import FORMAT_1, Blocklist, mailbox_of, marker, markers_of
from scrape_assets.suppression.contacts import Contact
from scrape_assets.suppression.frames import redact_frame, without_columns
from scrape_assets.suppression.known_people import markers_of_people
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.tables.people import CONTACT_PERSON
from scrape_assets.warehouse.tables.privacy import OPTED_OUT_LEADS, SUPPRESSIONS

_MARKERS = "SELECT kind, markers FROM suppressions"
_FORGOTTEN = f"{_MARKERS} WHERE forgotten_at IS NOT NULL"
_HOLDS_FOR = "(campaign IS NULL OR campaign = ?)"
_BOUNCES = f"FROM suppressions WHERE bounced AND {_HOLDS_FOR}"
_LIKE_GMAIL = "SELECT DISTINCT email FROM email_candidates WHERE campaign = ? AND email LIKE '%@g%'"
# Once a suppressed contact is erased, nothing else shows that its business has said no.
_KEEP_OUT = """
    INSERT INTO suppressed_listings
    SELECT scope, listing_id FROM listing_markers JOIN (
        SELECT campaign AS scope, unnest(markers) AS marker FROM suppressions
        WHERE forgotten_at IS NULL AND NOT bounced AND list_has_any(markers, ?::VARCHAR[])
    ) USING (marker)
    EXCEPT FROM suppressed_listings
"""

DECIDING_CONTACTS = ("email", "phone", "website")
"""A lead is suppressed if one of these is, even before a run has remembered it."""


@dataclass(frozen=True, slots=True)
class ExportFilter:
    contacts: Blocklist = field(default_factory=Blocklist)
    lead_ids: Sequence[str] = ()
    """The leads whose business has opted out."""

    def mask(self, leads: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
        """The leads with no mention of a suppressed contact, and which of them are suppressed."""
        masked = redact_frame(leads, self.contacts, "[suppressed]")
        if "contact_email" in leads.columns:
            has_refused = leads["contact_email"].ne_missing(masked["contact_email"])
            masked = without_columns(masked, CONTACT_PERSON, has_refused)
        email, phone, website = (leads[name].ne_missing(masked[name]) for name in DECIDING_CONTACTS)
        return masked, email | phone | website | leads["lead_id"].is_in(list(self.lead_ids))


def suppressed(warehouse: Warehouse | Session, campaign: str | None) -> Blocklist:
    """What no export of `campaign` may hold, or with None of any. It includes the forgotten."""
    return _blocklist(warehouse.query(f"{_MARKERS} WHERE NOT bounced AND {_HOLDS_FOR}", [campaign]))


def bounced(session: Session, campaign: str) -> list[str]:
    """The dead mailboxes, in each spelling that is sure to be the same one."""
    addresses = session.query(f"SELECT value {_BOUNCES}", [campaign])["value"].drop_nulls()
    parts = (address.rpartition("@") for address in addresses)
    spellings = {*addresses, *(f"{local}@{unicode_host(host)}" for local, _, host in parts)}
    # Elsewhere, a tag may bounce only because the server knows no tags.
    if at_gmail := {box for box in map(mailbox_of, addresses) if box.endswith("@gmail.com")}:
        known = session.query(_LIKE_GMAIL, [campaign])["email"]
        spellings.update(each for each in known if mailbox_of(each) in at_gmail)
    return list(spellings)


def bounced_markers(session: Session, campaign: str) -> list[str]:
    """Their markers, also of those that are forgotten since."""
    stored = session.query(f"SELECT marker {_BOUNCES}", [campaign])["marker"]
    return [*stored, *(marker(ContactKind.EMAIL, each) for each in bounced(session, campaign))]


def forgotten(warehouse: Warehouse | Session) -> Blocklist:
    """What nothing in the data folder may hold."""
    return _blocklist(warehouse.query(_FORGOTTEN))


def awaiting_erasure(warehouse: Warehouse) -> Blocklist:
    """What is forgotten but may linger, since its erasure was cut short or met a run."""
    return _blocklist(warehouse.query(f"{_FORGOTTEN} AND erased_at IS NULL"))


def for_export(session: Session, campaign: str) -> ExportFilter:
    opted_out = session.read(OPTED_OUT_LEADS, campaign)["lead_id"].to_list()
    return ExportFilter(suppressed(session, campaign), opted_out)


def add(
    session: Session,
    contacts: Sequence[Contact],
    campaign: str | None = None,
    *,
    bounced: bool = False,
) -> int:
    """List `contacts`, for one campaign or for all, and return how many were new."""
    now = datetime.now(UTC)
    erased = forgotten(session)
    rows = SUPPRESSIONS.frame(
        {
            "kind": contact.kind.value,
            # An address at a forgotten domain would give the domain away.
            "value": None if erased.found_in(contact.value) else contact.value,
            "marker": contact.markers[0],
            "markers": contact.markers,
            "suppressed_at": now,
            "bounced": bounced,
        }
        for contact in dict.fromkeys(contacts)
    )
    key = SUPPRESSIONS.key
    new = rows.join(session.read(SUPPRESSIONS, campaign, key), on=key, how="anti")
    session.append(SUPPRESSIONS, campaign, new)
    return new.height


def remove(
    session: Session,
    contacts: Sequence[Contact],
    campaign: str | None = None,
    *,
    bounced: bool = False,
) -> int:
    """Take `contacts` off one list unless they are forgotten, and return how many went."""
    listed = (
        "FROM suppressions WHERE forgotten_at IS NULL AND campaign IS NOT DISTINCT FROM ?"
        " AND bounced = ? AND marker IN ("
        " SELECT marker FROM (SELECT marker, unnest(markers) AS spelling FROM suppressions)"
        " WHERE spelling IN (SELECT unnest(?)))"
    )
    markers = [each for contact in contacts for each in markers_of(contact.kind, contact.value)]
    params = [campaign, bounced, markers]
    count = session.query(f"SELECT marker {listed}", params).height
    session.execute(f"DELETE {listed}", params)
    return count


def mark_forgotten(session: Session, contacts: Sequence[Contact]) -> None:
    spellings = [each for contact in contacts for each in markers_of(contact.kind, contact.value)]
    session.execute(_KEEP_OUT, [spellings])
    add(session, contacts)
    for contact, markers in markers_of_people(session, contacts).items():
        sql = "UPDATE suppressions SET markers = list_distinct(markers || ?) WHERE marker = ?"
        session.execute(
            f"{sql} AND campaign IS NULL AND NOT bounced", [markers, contact.markers[0]]
        )
    session.execute(
        "UPDATE suppressions SET value = NULL, forgotten_at = now(), erased_at = NULL"
        " WHERE marker IN (SELECT unnest(?))",
        [[contact.markers[0] for contact in contacts]],
    )
    # Format 1 may have listed the same contact under another spelling.
    sql = "UPDATE suppressions SET value = NULL WHERE list_has_any(markers, ?::VARCHAR[])"
    session.execute(sql, [[each for each in spellings if each.startswith(FORMAT_1)]])


def keep_out_forgotten_sites(session: Session) -> None:
    """A listing's warning lasts only while its input has the website, and an upload loses that."""
    session.execute(
        "INSERT INTO suppressed_listings SELECT NULL, listing_id FROM raw_listings"
        " WHERE list_contains(warnings, 'website forgotten') EXCEPT FROM suppressed_listings"
    )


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
