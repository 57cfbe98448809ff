"""Takes listings through every stage, from a file to leads, without Dagster."""

from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.crawl.stage import crawl_sites
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.extraction.stage import extract_site_contacts
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.tables.contacts import SITE_DETAILS, SITE_MATCHES


def run_stages(run, http, *, validating=None):
    """The validated and the deduplicated leads. `validating` replaces `run` for that stage."""
    listings = import_listings(run, http).rows
    pages = crawl_sites(run, listings, http).rows
    emails, phones = extract_site_contacts(run, listings, pages)
    validated = validate_leads(
        validating or run,
        listings=listings,
        pages=pages,
        emails=emails.rows,
        phones=phones.rows,
        details=emails.side_tables[SITE_DETAILS],
        matches=emails.side_tables[SITE_MATCHES],
        resolver=Resolver(http.config.dns),
    ).rows
    return validated, deduplicate_leads(run, validated).rows
