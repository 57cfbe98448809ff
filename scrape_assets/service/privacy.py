"""What a user can do about people's data: suppress it, forget it, and see what is held."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import parse_region
from scrape_assets.pipeline.erasure.forgetting import Erasure, erase_forgotten, is_in_data_folder
from scrape_assets.pipeline.erasure.in_crawl_store import pages_with
from scrape_assets.pipeline.erasure.in_folders import files_with
from scrape_assets.pipeline.erasure.in_warehouse import rows_with
from scrape_assets.pipeline.erasure.suppression_file import NamedContacts, read_suppression_file
from scrape_assets.pipeline.exports.files import exports_lock
from scrape_assets.pipeline.exports.history import exports_holding
from scrape_assets.service.store import Store
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.contacts import (
    Contact,
    blocklist_of,
    is_shared_domain,
    parse_contact,
)
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.privacy import SUPPRESSIONS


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
) -> NamedContacts:
    """Without a `region`, a national number is read in the one that all campaigns share."""
    region = parse_region(region) if region else _common_region(warehouse)
    lists = [read_suppression_file(path, region) for path in files]
    contacts = [parse_contact(value, region) for value in values]
    contacts += [contact for each in lists for contact in each.contacts]
    if not contacts:
        raise InputError("name an email address, a domain, a phone number, or a file of them")
    problems = [problem for each in lists for problem in each.problems]
    return NamedContacts(list(dict.fromkeys(contacts)), problems)


def suppress(warehouse: Warehouse, contacts: Sequence[Contact]) -> int:
    """Keep `contacts` out of every later export, and return how many were not listed before."""
    with warehouse.transaction() as session:
        added = suppressions.add(session, contacts)
        session.audit(None, "suppress", added=added, **_by_kind(contacts))
    warehouse.publish()
    return added


def unsuppress(warehouse: Warehouse, contacts: Sequence[Contact]) -> int:
    """Undo `suppress`, and return how many were listed. A forgotten contact stays forgotten."""
    with warehouse.transaction() as session:
        removed = suppressions.remove(session, contacts)
        session.audit(None, "unsuppress", removed=removed, **_by_kind(contacts))
    warehouse.publish()
    return removed


def forget(store: Store, contacts: Sequence[Contact]) -> Forgetting:
    """Erase `contacts` from the data folder, and keep them from coming back."""
    if shared := next(filter(is_shared_domain, contacts), None):
        raise InputError(
            f"{shared.value} is shared by many businesses, and forgetting cannot be undone:"
            " name the address, or suppress the domain"
        )
    warehouse = store.warehouse
    with exports_lock(warehouse.home):
        # The markers come first: with them, a run or a later `forget` can finish the work.
        with warehouse.transaction() as session:
            suppressions.mark_forgotten(session, contacts)
            session.audit(None, "forget", **_by_kind(contacts))
        exports = exports_holding(warehouse, blocklist_of(contacts))["path"]
        erasure = erase_forgotten(warehouse, store.settings)
    elsewhere = (Path(path) for path in exports if not is_in_data_folder(warehouse, path))
    return Forgetting(erasure, list(dict.fromkeys(elsewhere)))


def look_up(warehouse: Warehouse, contact: Contact) -> Holdings:
    wanted = blocklist_of([contact])
    return Holdings(
        contact=contact,
        suppressed=suppressions.suppressed(warehouse).found_in(contact.value),
        forgotten=suppressions.forgotten(warehouse).found_in(contact.value),
        rows=rows_with(warehouse, wanted),
        pages=pages_with(warehouse.home, wanted),
        files=files_with(warehouse.home, wanted),
        exports=exports_holding(warehouse, wanted),
    )


def list_suppressions(warehouse: Warehouse) -> pl.DataFrame:
    """Newest first. A forgotten contact has its marker and no value."""
    rows = warehouse.read(SUPPRESSIONS, None).drop("markers")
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
