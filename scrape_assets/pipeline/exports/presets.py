"""The columns that each CRM's importer recognises."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from scrape_assets.core.choices import Preset
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.urls import company_domain
from scrape_assets.pipeline.exports.selection import own_website


@dataclass(frozen=True, slots=True)
class CrmLayout:
    name: str
    columns: dict[str, pl.Expr]
    phone_column: str
    rows_per_import: int | None = None


def _work_label(column: str) -> pl.Expr:
    return pl.when(pl.col(column).is_not_null()).then(pl.lit("Work"))


def _place_name(code: str) -> str | None:
    """The name of a country (`US`) or of a state (`US-TX`)."""
    import pycountry

    places: Any = pycountry.subdivisions if "-" in code else pycountry.countries
    found = places.get(code=code) if "-" in code else places.get(alpha_2=code)
    return str(getattr(found, "common_name", found.name)) if found else None


def _named(codes: pl.Expr) -> pl.Expr:
    return codes.map_batches(partial(map_distinct, convert=_place_name), pl.String)


_FIRST_NAME, _LAST_NAME, _TITLE = (
    pl.col(f"addressee_{name}") for name in ("first_name", "last_name", "title")
)
# Salesforce's picklists reject codes in these columns.
_COUNTRY_NAME = _named(pl.col("country"))
_STATE_NAME = pl.coalesce(
    _named(pl.format("{}-{}", "country", pl.col("state").str.replace("^[A-Z]{2}-", ""))), "state"
)
# Each importer refuses a row without a name.
_COMPANY = pl.coalesce("name", "site", "email", "phone", "lead_id")
# HubSpot merges companies by domain, so a host that many businesses share must stay out.
_DOMAIN = own_website().map_batches(partial(map_distinct, convert=company_domain), pl.String)
_NOTE = pl.concat_str(
    pl.format("Score {}. ID: {}.", "score", "lead_id"),
    pl.format("Category: {}.", "category"),
    pl.format("Email found at {}", "email_source_url"),
    separator=" ",
    ignore_nulls=True,
)
_PLACE = ("city", "state", "postcode", "country")
# Many sources give the whole address in one line already. "5 Leeds Road" does not name the town.
_AFTER_STREET = pl.col("address").str.extract(",(.*)").str.replace_all(",", " ").fill_null("")
_FULL_ADDRESS = pl.concat_str(
    "address",
    *(
        pl.when(
            ~pl.format(" {} ", _AFTER_STREET).str.contains(pl.format(" {} ", part), literal=True)
        ).then(part)
        for part in _PLACE
    ),
    separator=", ",
    ignore_nulls=True,
)

LAYOUTS = {
    Preset.HUBSPOT: CrmLayout(
        "HubSpot",
        {
            "Company name": _COMPANY,
            "Company domain name": _DOMAIN,
            "Email": pl.col("email"),
            "Phone number": pl.col("phone"),
            "Website URL": pl.col("website"),
            "Street address": pl.col("address"),
            "City": pl.col("city"),
            "State/Region": pl.col("state"),
            "Postal code": pl.col("postcode"),
            "Country/Region": pl.col("country"),
            "Description": _NOTE,
            "First name": _FIRST_NAME,
            "Last name": _LAST_NAME,
            "Job title": _TITLE,
        },
        phone_column="Phone number",
    ),
    Preset.SALESFORCE: CrmLayout(
        "Salesforce",
        {
            "Company": _COMPANY,
            # Required, even where nobody is named.
            "Last Name": _LAST_NAME.fill_null("[not provided]"),
            "Email": pl.col("email"),
            "Phone": pl.col("phone"),
            "Website": pl.col("website"),
            "Street": pl.col("address"),
            "City": pl.col("city"),
            "State": _STATE_NAME,
            "Postal Code": pl.col("postcode"),
            "Country": _COUNTRY_NAME,
            "Lead Source": pl.repeat("scrape-assets", pl.len()),
            "Email Opt Out": pl.col("no_solicitation").fill_null(False).cast(pl.Int64),
            "Description": _NOTE,
            "First Name": _FIRST_NAME,
            "Title": _TITLE,
        },
        phone_column="Phone",
        rows_per_import=50_000,
    ),
    Preset.PIPEDRIVE: CrmLayout(
        "Pipedrive",
        {
            "Organization - Name": _COMPANY,
            "Organization - Address": _FULL_ADDRESS,
            "Organization - Website": pl.col("website"),
            "Person - Name": pl.coalesce("addressee_name", _COMPANY),
            "Person - Email": pl.col("email"),
            "Person - Phone": pl.col("phone"),
            "Lead - Title": _COMPANY,
            "Note - Content": _NOTE,
            "Person - First name": _FIRST_NAME,
            "Person - Last name": _LAST_NAME,
            "Person - Job title": _TITLE,
        },
        phone_column="Person - Phone",
    ),
    Preset.GOOGLE_CONTACTS: CrmLayout(
        "Google Contacts",
        {
            "File As": _COMPANY,
            "Organization Name": _COMPANY,
            "Notes": _NOTE,
            "E-mail 1 - Label": _work_label("email"),
            "E-mail 1 - Value": pl.col("email"),
            "Phone 1 - Label": _work_label("phone"),
            "Phone 1 - Value": pl.col("phone"),
            "Address 1 - Label": _work_label("address"),
            "Address 1 - Street": pl.col("address"),
            "Address 1 - City": pl.col("city"),
            "Address 1 - Region": pl.col("state"),
            "Address 1 - Postal Code": pl.col("postcode"),
            "Address 1 - Country": pl.col("country"),
            "Website 1 - Label": _work_label("website"),
            "Website 1 - Value": pl.col("website"),
            "First Name": _FIRST_NAME,
            "Last Name": _LAST_NAME,
            "Organization Title": _TITLE,
        },
        phone_column="Phone 1 - Value",
        rows_per_import=3_000,
    ),
    Preset.INSTANTLY: CrmLayout(
        "Instantly",
        {
            "Email": pl.col("email"),
            "First Name": _FIRST_NAME,
            "Last Name": _LAST_NAME,
            "Job Title": _TITLE,
            "Company Name": _COMPANY,
            "Website": pl.col("website"),
            "Phone": pl.col("phone"),
            "Location": pl.concat_str("city", "state", separator=", ", ignore_nulls=True),
            "Description": pl.col("description"),
        },
        phone_column="Phone",
    ),
}
