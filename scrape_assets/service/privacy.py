"""What a user can do about people's data: suppress it, forget it, and see what is held."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import parse_region
from scrape_assets.core.home import Home
from scrape_assets.core.status import ContactKind
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.deduplication.building import refresh_leads
from scrape_assets.pipeline.erasure.forgetting import Erasure, erase_forgotten, is_in_data_folder
from scrape_assets.pipeline.erasure.in_crawl_store import pages_with
from scrape_assets.pipeline.erasure.in_folders import files_with
from scrape_assets.pipeline.erasure.in_warehouse import rows_with
from scrape_assets.pipeline.erasure.suppression_file import NamedContacts, read_suppression_file
from scrape_assets.pipeline.exports.files import exports_lock
from scrape_assets.pipeline.exports.ledger import exports_holding
from scrape_assets.service.run_files import update_run_files
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.contacts import (
    Contact,
    blocklist_of,
    is_shared_domain,
    parse_contact,
)
from scrape_assets.suppression.known_people import markers_of_people, named_person
from scrape_assets.warehouse.database import Session, Warehouse
from scrape_assets.warehouse.tables.privacy import leads_of_businesses

_NAME = re.compile(r"[^\d@/:<]+?(?: at \S+)?$")
_LISTS = "SELECT DISTINCT campaign FROM suppressions"
_LEADS_WITH = """
    SELECT campaign, list(DISTINCT lead_id) FROM listing_markers
    JOIN lead_listings USING (campaign, listing_id)
    WHERE marker IN (SELECT unnest(?::VARCHAR[])) GROUP BY campaign
"""
_EMAILS = """
    SELECT lead_id, email FROM deduplicated_leads
    WHERE campaign = ? AND lead_id IN (SELECT unnest(?::VARCHAR[]))
"""
_HOLDERS = """
    SELECT $1::VARCHAR AS scope, campaign, listing_id FROM listing_markers
    WHERE marker IN (SELECT unnest($2::VARCHAR[]))
"""
_REACHED = f"""
    SELECT campaign, lead_id, name, city FROM deduplicated_leads
    SEMI JOIN ({leads_of_businesses(_HOLDERS)}) USING (campaign, lead_id)
    ORDER BY campaign, name, lead_id
"""  # noqa: S608


@dataclass(frozen=True, slots=True)
class Suppressing:
    added: int
    """How many contacts were not listed before."""
    new_emails: list[str | None]
    """What each lead whose address bounced has now."""
    lead_count: int
    """How many leads have or had the contacts."""


@dataclass(frozen=True, slots=True)
class Forgetting:
    erasure: Erasure
    exports_elsewhere: list[Path]
    """Exports outside the data folder that held a contact. They are the user's to mend."""


@dataclass(frozen=True, slots=True)
class Holdings:
    """All that the data folder holds on one contact."""

    contact: Contact
    suppressed: bool
    forgotten: bool
    rows: dict[str, pl.DataFrame]
    """By table."""
    pages: list[str]
    files: list[Path]
    exports: pl.DataFrame


def read_contacts(
    warehouse: Warehouse,
    values: Sequence[str],
    *,
    files: Sequence[Path] = (),
    region: str | None = None,
    only_emails: bool = False,
    with_people: bool = False,
) -> NamedContacts:
    """Without a `region`, a national number is read in the one that all campaigns share.

    `only_emails` passes over the rest of a file, as a report of bounces has other columns too.
    `with_people` lets a value be the name of a stored person, who comes with their addresses.
    """
    region = parse_region(region) if region else _common_region(warehouse)
    lists = [read_suppression_file(path, region, only_emails=only_emails) for path in files]
    contacts = [
        contact
        for value in values
        for contact in (with_people and _NAME.match(value) and named_person(warehouse, value))
        or [parse_contact(value, region)]
    ]
    contacts += [contact for each in lists for contact in each.contacts]
    if not contacts:
        raise InputError("name an email address, a domain, a phone number, or a file of them")
    problems = [problem for each in lists for problem in each.problems]
    return NamedContacts(list(dict.fromkeys(contacts)), problems)


def suppress(
    warehouse: Warehouse,
    contacts: Sequence[Contact],
    campaign: str | None = None,
    *,
    bounced: bool = False,
) -> Suppressing:
    """Keep `contacts` out of later exports, and take them out of the last runs' files.

    An opt-out keeps its whole business out, and an address that `bounced` only itself.
    """
    if campaign is not None:
        Campaigns(warehouse.home).require(campaign)
    if bounced and (other := next((c for c in contacts if c.kind != ContactKind.EMAIL), None)):
        raise InputError(f"only an email address can bounce, and {other.value} is a {other.kind}")
    with warehouse.transaction() as session:
        added = suppressions.add(session, contacts, campaign, bounced=bounced)
        session.audit(
            campaign, "bounce" if bounced else "suppress", added=added, **_by_kind(contacts)
        )
        new_emails = _choose_addresses_again(session, warehouse.home, contacts) if bounced else []
    reached = leads_reached(warehouse, contacts, campaign)
    try:
        warehouse.publish()
    finally:
        # A copy that cannot be replaced is no reason to leave an opt-out in the files.
        update_run_files(warehouse, set(reached["campaign"]), () if bounced else contacts, campaign)
    return Suppressing(added, new_emails, reached.height)


def unsuppress(
    warehouse: Warehouse,
    contacts: Sequence[Contact],
    campaign: str | None = None,
    *,
    bounced: bool = False,
) -> int:
    """Undo `suppress`, and return how many were listed. A forgotten contact stays forgotten."""
    with warehouse.transaction() as session:
        removed = suppressions.remove(session, contacts, campaign, bounced=bounced)
        action = "unbounce" if bounced else "unsuppress"
        session.audit(campaign, action, removed=removed, **_by_kind(contacts))
        if bounced:
            _choose_addresses_again(session, warehouse.home, contacts)
    try:
        warehouse.publish()
    finally:
        # Even if none was listed: an earlier try may have failed to write the files.
        update_run_files(warehouse, _campaigns_reached(warehouse, contacts, campaign))
    return removed


def _choose_addresses_again(
    session: Session, home: Home, contacts: Sequence[Contact]
) -> list[str | None]:
    """Gives the email of each lead that this changes."""
    markers = [each for contact in contacts for each in contact.markers]
    changed: list[str | None] = []
    for slug, lead_ids in session.query(_LEADS_WITH, [markers]).iter_rows():
        before = session.query(_EMAILS, [slug, lead_ids])
        refresh_leads(session, slug, Campaigns(home).readable(slug), lead_ids)
        after = session.query(_EMAILS, [slug, lead_ids])
        changed.extend(after.join(before, on=after.columns, how="anti", nulls_equal=True)["email"])
    return changed


def _campaigns_reached(
    warehouse: Warehouse, contacts: Sequence[Contact], campaign: str | None = None
) -> set[str]:
    return set(leads_reached(warehouse, contacts, campaign)["campaign"])


def leads_reached(
    warehouse: Warehouse, contacts: Sequence[Contact], campaign: str | None
) -> pl.DataFrame:
    """The `campaign`, `lead_id`, `name` and `city` of each lead that `suppress` would keep out."""
    markers = [each for contact in contacts for each in contact.markers]
    return warehouse.query(_REACHED, [campaign, markers])


def refuse_shared_domains(contacts: Sequence[Contact], advice: str) -> None:
    if shared := next(filter(is_shared_domain, contacts), None):
        raise InputError(f"{shared.value} is shared by many businesses{advice}")


def forget(store: Store, contacts: Sequence[Contact]) -> Forgetting:
    """Erase `contacts` from the data folder, and keep them from coming back."""
    refuse_shared_domains(
        contacts, ", and forgetting cannot be undone: name the address, or suppress the domain"
    )
    warehouse = store.warehouse
    with exports_lock(warehouse.home):
        # Erasing leaves a lead in its files, and one whose website is forgotten must go.
        domains = [contact for contact in contacts if contact.kind is ContactKind.DOMAIN]
        reached = _campaigns_reached(warehouse, domains)
        # The markers come first: with them, a run or a later `forget` can finish the work.
        with warehouse.transaction() as session:
            suppressions.mark_forgotten(session, contacts)
            session.audit(None, "forget", **_by_kind(contacts))
        exports = exports_holding(warehouse, blocklist_of(contacts))["path"]
        erasure = erase_forgotten(warehouse, store.settings)
        update_run_files(warehouse, reached)
    elsewhere = (Path(path) for path in exports if not is_in_data_folder(warehouse, path))
    return Forgetting(erasure, list(dict.fromkeys(elsewhere)))


def look_up(warehouse: Warehouse, contact: Contact) -> Holdings:
    of_person = markers_of_people(warehouse, [contact]).get(contact, [])
    wanted = Blocklist({contact.kind: frozenset([*contact.markers, *of_person])})
    return Holdings(
        contact=contact,
        suppressed=any(
            suppressions.suppressed(warehouse, slug).found_in(contact.value)
            for slug in {None, *warehouse.query(_LISTS)["campaign"]}
        ),
        forgotten=suppressions.forgotten(warehouse).found_in(contact.value),
        rows=rows_with(warehouse, wanted),
        pages=pages_with(warehouse.home, wanted),
        files=files_with(warehouse.home, wanted),
        exports=exports_holding(warehouse, wanted),
    )


def list_suppressions(warehouse: Warehouse, words: str = "") -> pl.DataFrame:
    """Newest first. A forgotten contact has its marker and no value."""
    rows = warehouse.query("SELECT * EXCLUDE (markers) FROM suppressions")
    # A number is stored as E.164, and typed as it is dialled.
    digits = re.sub(r"\D", "", words).lstrip("0") if not re.search(r"[^\d\s()+./-]", words) else ""
    text = pl.concat_str("value", "campaign", separator=" ", ignore_nulls=True)
    for word in [digits] if digits else words.lower().split():
        rows = rows.filter(text.str.contains(word, literal=True))
    return rows.sort("suppressed_at", "value", descending=[True, False])


def _by_kind(contacts: Sequence[Contact]) -> Counter[str]:
    return Counter(f"{contact.kind}s" for contact in contacts)


def _common_region(warehouse: Warehouse) -> str | None:
    campaigns = Campaigns(warehouse.home)
    try:
        regions = {campaigns.load(slug).region for slug in campaigns.names()}
    except InputError:
        # A broken campaign file must not stand in the way of someone's request.
        return None
    return regions.pop() if len(regions) == 1 else None
