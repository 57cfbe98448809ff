"""Completeness, reach and yield measures for each table. docs/quality.md explains them."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import polars as pl

from scrape_assets.core.status import EmailStatus, SiteStatus

Inputs = Mapping[str, pl.DataFrame]
# Each measure is a share from 0 to 1, or None when there are no rows to measure.
Shares = dict[str, float | None]

_IS_HOME = pl.col("role") == "home"
_IS_READ = pl.col("status") == SiteStatus.OK.value
_HAS_EMAIL = pl.col("email").is_not_null()


def _share(rows: pl.DataFrame, condition: pl.Expr) -> float | None:
    share: float | None = rows.select(condition.mean()).item()
    return share


def _listings(rows: pl.DataFrame, _: Inputs) -> Shares:
    located = pl.col("address").is_not_null() | pl.col("latitude").is_not_null()
    filled = pl.mean_horizontal(located, pl.col("name", "phone", "website").is_not_null())
    return {"completeness": _share(rows, filled)}


def _pages(rows: pl.DataFrame, _: Inputs) -> Shares:
    return {"reach": _share(rows.filter(_IS_HOME), _IS_READ)}


def _contacts(column: str, rows: pl.DataFrame, inputs: Inputs) -> Shares:
    """A site need not repeat what its listing gives."""
    read = inputs["contact_pages"].filter(_IS_HOME & _IS_READ)
    known = pl.concat([rows["site"], inputs["raw_listings"].drop_nulls(column)["site"]])
    return {"yield": _share(read, pl.col("site").is_in(known.implode()))}


def _leads(rows: pl.DataFrame, _: Inputs) -> Shares:
    confirmed = _HAS_EMAIL & (pl.col("email_status") != EmailStatus.UNKNOWN.value)
    return {
        "completeness": _share(rows, pl.col("completeness")),
        "yield": _share(rows, _HAS_EMAIL),
        "confirmed": _share(rows, confirmed),
    }


def _items(rows: pl.DataFrame, _: Inputs) -> Shares:
    return {"completeness": _share(rows, pl.col("completeness"))}


def _exports(rows: pl.DataFrame, _: Inputs) -> Shares:
    written = pl.DataFrame({"found": [Path(path).is_file() for path in rows["path"]]})
    return {"written": _share(written, pl.col("found"))}


MEASURES: dict[str, Callable[[pl.DataFrame, Inputs], Shares]] = {
    "raw_listings": _listings,
    "contact_pages": _pages,
    "extracted_emails": partial(_contacts, "email"),
    "extracted_phones": partial(_contacts, "phone"),
    "validated_leads": _leads,
    "deduplicated_leads": _leads,
    "lead_exports": _exports,
    "catalog_items": _items,
}
