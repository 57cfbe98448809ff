"""Listings for the tests of deduplication and of the user's decisions."""

from datetime import UTC, datetime

from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS

MONDAY = datetime(2025, 3, 3, tzinfo=UTC)
TUESDAY = datetime(2025, 3, 4, tzinfo=UTC)
OKAPI = {"name": "Okapi Books", "address": "14 Canal St", "city": "Eastmere"}
ZEPHYR = {"name": "Zephyr Shoes", "address": "902 Ridge Ave", "city": "Westmere"}
_DEFAULTS = {
    "source": "file",
    "site_status": "no_website",
    "score": 10,
    "tier": "D",
    "first_seen": MONDAY,
    "last_seen": MONDAY,
}


def validated(**listings):
    """Validated rows, from their fields by listing id."""
    rows = ({"listing_id": key, **_DEFAULTS, **fields} for key, fields in listings.items())
    return VALIDATED_LEADS.frame(rows)


def deduplicated(run, store, **listings):
    output = deduplicate_leads(run, validated(**listings))
    store(run, DEDUPLICATED_LEADS, output)
    return output


def lead_ids(output):
    """The id of each lead, by its listing ids run together."""
    return {"".join(ids): lead for ids, lead in output.rows["listing_ids", "lead_id"].rows()}
