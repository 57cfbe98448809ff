"""Takes listings through every stage, from a file to leads, without Dagster."""

from scrape_assets.net.resolver import Resolver
from scrape_assets.pipeline.crawl.stage import crawl_sites
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.erasure.during_runs import scrub
from scrape_assets.pipeline.extraction.stage import extract_site_contacts
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.pipeline.quality.check import check_partition
from scrape_assets.pipeline.quality.record import record_partition
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.tables.contacts import (
    EXTRACTED_EMAILS,
    EXTRACTED_PHONES,
    SITE_DETAILS,
    SITE_MATCHES,
)
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS


def run_stages(run, http, *, validating=None, keep=lambda table, output: output):
    """The validated and the deduplicated leads. `validating` replaces `run` for that stage."""
    listings = keep(RAW_LISTINGS, import_listings(run, http)).rows
    pages = keep(CONTACT_PAGES, crawl_sites(run, listings, http)).rows
    outputs = extract_site_contacts(run, listings, pages)
    emails, phones = map(keep, (EXTRACTED_EMAILS, EXTRACTED_PHONES), outputs)
    checked = validate_leads(
        validating or run,
        listings=listings,
        pages=pages,
        emails=emails.rows,
        phones=phones.rows,
        details=emails.side_tables[SITE_DETAILS],
        matches=emails.side_tables[SITE_MATCHES],
        resolver=Resolver(http.config.dns),
    )
    validated = keep(VALIDATED_LEADS, checked).rows
    return validated, keep(DEDUPLICATED_LEADS, deduplicate_leads(run, validated)).rows


def run_and_store(run, http, *, validating=None):
    """The same, with each output scrubbed, checked and stored as its asset would, and published."""
    inputs = {}

    def keep(table, output):
        output = scrub(run.warehouse, output)
        partition = check_partition(run, table, output, inputs)
        assert partition.quarantined_count == len(output.rejected), partition.rejected
        inputs[table.name] = output.rows
        with run.warehouse.transaction() as session:
            record_partition(session, partition)
        return output

    frames = run_stages(run, http, validating=validating, keep=keep)
    run.warehouse.publish()
    return frames
