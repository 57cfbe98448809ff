"""Recognises a lead that was exported before, whatever has become of its id since."""

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.suppression.blocklist import marker


def fingerprints(leads: pl.DataFrame) -> pl.DataFrame:
    """What is remembered of each exported lead. It holds no contact, so erasure can leave it."""
    spot = pl.format("{},{}", pl.col("latitude").round(4), pl.col("longitude").round(4))
    street = pl.col("address") + pl.coalesce("postcode", "city", spot, pl.lit(""))
    # A chain's branches share a name and a phone, so those two say "where" only as a last resort.
    contact = pl.coalesce("phone", "site") + pl.coalesce("city", pl.lit(""))
    place = pl.format("{}@{}", "name", pl.coalesce(street, spot, contact))
    places = leads.select(place.str.to_lowercase().str.replace_all(r"[^\w@]", "")).to_series()
    return leads.select(
        "lead_id",
        "listing_ids",
        email_marker=_markers(ContactKind.EMAIL, leads["email"]),
        place_marker=_markers("place", places),
    )


def seen_before(
    leads: pl.DataFrame, here: pl.DataFrame, elsewhere: pl.DataFrame, *, per_location: bool
) -> pl.Series:
    """For each lead, whether it is among the fingerprints of this campaign or of others."""
    anywhere = pl.concat([here, elsewhere])
    # Ids count only within a campaign: two files may both number their rows from 1.
    listings = here["listing_ids"].explode().drop_nulls()
    own = fingerprints(leads)
    memberships = own.select("lead_id", "listing_ids").explode("listing_ids")
    merged = memberships.filter(pl.col("listing_ids").is_in(listings.implode()))
    tests = [
        pl.col("lead_id").is_in(pl.concat([here["lead_id"], merged["lead_id"]]).implode()),
        pl.col("place_marker").is_in(anywhere["place_marker"].drop_nulls().implode()),
    ]
    if not per_location:
        tests.append(pl.col("email_marker").is_in(anywhere["email_marker"].drop_nulls().implode()))
    return own.select(pl.any_horizontal(tests).fill_null(False)).to_series()


def _markers(kind: str, values: pl.Series) -> pl.Series:
    return pl.Series([value and marker(kind, value) for value in values], dtype=pl.String)
