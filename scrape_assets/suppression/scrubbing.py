"""Takes forgotten contacts out of a table's rows, leaving rows that still fit its declaration."""

import polars as pl

from scrape_assets.core.status import NoEmailReason
from scrape_assets.suppression.blocklist import REDACTED, Blocklist
from scrape_assets.suppression.frames import holding, redact_frame, without_columns
from scrape_assets.suppression.people import has_people, naming
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.people import CONTACT_PERSON

# A listing outlives its contacts, even one that its source names by an email or a domain.
_NEVER_DROPPED = ("source",)
_MAY_NAME_A_PERSON = (
    *("snippet", "title", "description", "legal_name", "site_match_reason"),
    "text",  # Of a review.
)


def scrub_rows(rows: pl.DataFrame, table: Table | None, blocklist: Blocklist) -> pl.DataFrame:
    """`rows` without the contacts, or the same object if it holds none.

    A row that is about the contact goes; any other loses only the contact.
    """
    rows = _without_people(rows, blocklist)
    scrubbed = redact_frame(rows, blocklist)
    if scrubbed is rows or table is None:
        return scrubbed

    def erased(name: str) -> pl.Series:
        return rows[name].is_not_null() & scrubbed[name].is_null()

    gone = pl.repeat(False, rows.height, eager=True)
    for column in table.columns:
        if column.name in _NEVER_DROPPED:
            scrubbed = scrubbed.with_columns(scrubbed[column.name].fill_null(REDACTED))
        elif column.required:
            gone |= erased(column.name)
    for contact in {"email", "phone"} & set(rows.columns):
        scrubbed = without_contact(scrubbed, contact, erased(contact), NoEmailReason.FORGOTTEN)
    if table is RAW_LISTINGS:
        for field in ("website", "email", "phone"):
            scrubbed = _with_warning(scrubbed, f"{field} forgotten", erased(field))
    if "snippet" in rows.columns:
        scrubbed = _without_snippets_beside(scrubbed, gone)
    kept = scrubbed.filter(~gone)
    # Two URLs that differed only in the contact are now the same key.
    if any(not rows[name].equals(scrubbed[name]) for name in table.key):
        return kept.unique(table.key, keep="first", maintain_order=True)
    return kept


def _without_people(rows: pl.DataFrame, blocklist: Blocklist) -> pl.DataFrame:
    """A forgotten address takes its person with it, and a forgotten person their name."""
    any_person = has_people(blocklist)
    for prefix in ("contact_",) * ("contact_name" in rows) + ("",) * ("is_leader" in rows):
        gone = holding(rows[f"{prefix}email"], blocklist)
        gone = gone | naming(blocklist, rows, f"{prefix}name") if any_person else gone
        if prefix:
            rows = without_columns(rows, CONTACT_PERSON, gone)
        elif gone.any():
            rows = _without_snippets_beside(rows, gone) if "snippet" in rows else rows
            rows = rows.filter(~gone)
    for name in _MAY_NAME_A_PERSON if any_person else ():
        if name in rows:
            rows = without_columns(rows, [name], naming(blocklist, rows, name))
    return rows


def _without_snippets_beside(rows: pl.DataFrame, gone: pl.Series) -> pl.DataFrame:
    """A neighbour's snippet may show the contact cut short, or in a disguise of the site's own."""
    place = rows["site" if "site" in rows else "lead_id"]
    return without_columns(rows, ["snippet"], place.is_in(place.filter(gone).implode()))


def without_contact(
    rows: pl.DataFrame, contact: str, where: pl.Series, reason: NoEmailReason
) -> pl.DataFrame:
    """Blank the `email` or `phone` of some rows, and the columns that describe it."""
    blanked = [name for name in rows.columns if name.partition("_")[0] == contact]
    rows = without_columns(rows, blanked, where)
    if (why := f"no_{contact}_reason") in rows.columns:
        return rows.with_columns(pl.when(~where).then(why).otherwise(pl.lit(reason.value)))
    return rows


def _with_warning(listings: pl.DataFrame, warning: str, where: pl.Series) -> pl.DataFrame:
    more = pl.concat_list(pl.col("warnings").fill_null([]), pl.lit(warning))
    return listings.with_columns(warnings=pl.when(where).then(more).otherwise("warnings"))
