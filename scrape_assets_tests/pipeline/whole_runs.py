"""Takes listings through every stage, from a file to leads, without Dagster."""

import csv

import pytest

from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.crawl.stage import crawl_sites
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.extraction.stage import extract_site_contacts
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.tables.contacts import SITE_DETAILS, SITE_MATCHES


def run_stages(run, http):
    """The validated and the deduplicated leads."""
    listings = import_listings(run, http).rows
    pages = crawl_sites(run, listings, http).rows
    emails, phones = extract_site_contacts(run, listings, pages)
    validated = validate_leads(
        run,
        listings=listings,
        pages=pages,
        emails=emails.rows,
        phones=phones.rows,
        details=emails.side_tables[SITE_DETAILS],
        matches=emails.side_tables[SITE_MATCHES],
        resolver=Resolver(http.config.dns),
    ).rows
    return validated, deduplicate_leads(run, validated).rows


@pytest.fixture
def leads_of(make_run, http, quick_retries, tmp_path):
    """The leads of some listings, in their order. Keyword arguments go to `make_run`."""

    def run(*listings, **fields):
        path = tmp_path / "listings.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(k for row in listings for k in row)))
            writer.writeheader()
            writer.writerows(listings)
        _, leads = run_stages(make_run(sources=[{"file": path}], region="US", **fields), http)
        by_name = leads.rows_by_key("name", named=True, unique=True, include_key=True)
        return [by_name[listing.get("name")] for listing in listings]

    return run
