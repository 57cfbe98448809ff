"""The columns that each CRM's importer recognises."""

from dataclasses import dataclass
from functools import partial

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


def _label(text: str, of: str) -> pl.Expr:
    return pl.when(pl.col(of).is_not_null()).then(pl.lit(text))


# Each importer refuses a row without a name.
_COMPANY = pl.coalesce("name", "site", "email", "phone", "lead_id")
# HubSpot merges companies by domain, so a host that many businesses share must stay out.
_DOMAIN = own_website().map_batches(partial(map_distinct, convert=company_domain), pl.String)
_NOTE = pl.concat_str(
    pl.format("Lead {}, score {}.", "lead_id", "score"),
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
        },
        phone_column="Phone number",
    ),
    Preset.SALESFORCE: CrmLayout(
        "Salesforce",
        {
            "Company": _COMPANY,
            # Required, although a lead here is a business and not a person.
            "Last Name": pl.repeat("[not provided]", pl.len()),
            "Email": pl.col("email"),
            "Phone": pl.col("phone"),
            "Website": pl.col("website"),
            "Street": pl.col("address"),
            "City": pl.col("city"),
            "State": pl.col("state"),
            "Postal Code": pl.col("postcode"),
            "Country": pl.col("country"),
            "Lead Source": pl.repeat("scrape-assets", pl.len()),
            "Email Opt Out": pl.col("no_solicitation").fill_null(False).cast(pl.Int64),
            "Description": _NOTE,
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
            "Person - Name": _COMPANY,
            "Person - Email": pl.col("email"),
            "Person - Phone": pl.col("phone"),
            "Lead - Title": _COMPANY,
            "Note - Content": _NOTE,
        },
        phone_column="Person - Phone",
    ),
    Preset.GOOGLE_CONTACTS: CrmLayout(
        "Google Contacts",
        {
            "File As": _COMPANY,
            "Organization Name": _COMPANY,
            "Notes": _NOTE,
            "E-mail 1 - Label": _label("Work", of="email"),
            "E-mail 1 - Value": pl.col("email"),
            "Phone 1 - Label": _label("Work", of="phone"),
            "Phone 1 - Value": pl.col("phone"),
            "Address 1 - Label": _label("Work", of="address"),
            "Address 1 - Street": pl.col("address"),
            "Address 1 - City": pl.col("city"),
            "Address 1 - Region": pl.col("state"),
            "Address 1 - Postal Code": pl.col("postcode"),
            "Address 1 - Country": pl.col("country"),
            "Website 1 - Label": _label("Work", of="website"),
            "Website 1 - Value": pl.col("website"),
        },
        phone_column="Phone 1 - Value",
        rows_per_import=3_000,
    ),
}
