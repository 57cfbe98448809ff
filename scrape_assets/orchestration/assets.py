"""The table assets. Each joins a stage to its resources; the rules live in the stages."""

from typing import TYPE_CHECKING, Any, TypedDict

import dagster as dg
import polars as pl

from scrape_assets.orchestration.campaign_run import CampaignRun
from scrape_assets.orchestration.checks import Results, checked, quality_check, table_metadata
from scrape_assets.orchestration.launchpad import HOW_TO_START
from scrape_assets.orchestration.partitions import campaign_partitions, catalogue_partitions
from scrape_assets.orchestration.resources import DnsResource, HttpResource
from scrape_assets.pipeline.crawl.stage import crawl_here, crawl_sites
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.erasure.during_runs import apply_retention
from scrape_assets.pipeline.exports.stage import export_leads
from scrape_assets.pipeline.extraction.stage import (
    LISTING_COLUMNS,
    extract_site_contacts,
    read_here,
)
from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.pipeline.recipes.catalogue import build_catalogue
from scrape_assets.pipeline.recipes.catalogue_export import export_catalogue
from scrape_assets.pipeline.run import RunContext
from scrape_assets.pipeline.validation.stage import validate_leads
from scrape_assets.warehouse.schema import Table
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_ITEMS
from scrape_assets.warehouse.tables.contacts import (
    EXTRACTED_EMAILS,
    EXTRACTED_PHONES,
    SITE_DETAILS,
    SITE_MATCHES,
)
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS

if TYPE_CHECKING:
    from scrape_assets.pipeline.cluster.remote import Cluster

# Requests have their own retries. This covers a crashed step, which resumes from what it stored.
NETWORK_RETRY = dg.RetryPolicy(max_retries=2, delay=1, backoff=dg.Backoff.EXPONENTIAL)

Current = dg.ResourceParam[CampaignRun]
_LISTED_SITES = {"raw_listings": dg.AssetIn(metadata={"columns": ["site", "website", "country"]})}


class _Storage(TypedDict):
    group_name: str
    io_manager_key: str
    metadata: dict[str, Any]
    kinds: set[str]


class _TableAsset(_Storage):
    partitions_def: dg.PartitionsDefinition
    check_specs: list[dg.AssetCheckSpec]


def _stored_as(table: Table, group: str = "leads") -> _Storage:
    return {
        "group_name": group,
        "io_manager_key": "warehouse",
        "metadata": table_metadata(table),
        "kinds": {"duckdb"},
    }


def _table_asset(table: Table) -> _TableAsset:
    checks = [quality_check(table)]
    return {**_stored_as(table), "partitions_def": campaign_partitions, "check_specs": checks}


def _cluster(run: RunContext) -> "Cluster":
    # Its libraries are an extra.
    from scrape_assets.orchestration.cluster.dispatch import cluster_for

    return cluster_for(run)


@dg.asset(
    **_table_asset(RAW_LISTINGS),
    retry_policy=NETWORK_RETRY,
    description=f"One row per listing that the campaign's sources have given.\n\n{HOW_TO_START}",
)
def raw_listings(campaign_run: Current, http: HttpResource, dns: DnsResource) -> Results:
    with campaign_run.stage(RAW_LISTINGS.name) as run:
        apply_retention(run)
        listings = import_listings(run, http.clients(run.settings, dns))
        yield from checked(run, RAW_LISTINGS, listings, {})


@dg.asset(**_table_asset(CONTACT_PAGES), ins=_LISTED_SITES, retry_policy=NETWORK_RETRY)
def contact_pages(
    campaign_run: Current, http: HttpResource, dns: DnsResource, raw_listings: pl.DataFrame
) -> Results:
    """One row per page tried, with its outcome. The bodies are in the crawl store."""
    with campaign_run.stage(CONTACT_PAGES.name) as run:
        run_shards = _cluster(run).crawl if run.settings.cluster else crawl_here
        pages = crawl_sites(run, raw_listings, http.clients(run.settings, dns), run_shards)
        yield from checked(run, CONTACT_PAGES, pages, {"raw_listings": raw_listings})


@dg.multi_asset(
    outs={
        table.name: dg.AssetOut(
            description=f"One row per {table.grain}, with the page that publishes it.",
            is_required=False,
            **_stored_as(table),
        )
        for table in (EXTRACTED_EMAILS, EXTRACTED_PHONES)
    },
    ins={"raw_listings": dg.AssetIn(metadata={"columns": list(LISTING_COLUMNS)})},
    check_specs=[quality_check(EXTRACTED_EMAILS), quality_check(EXTRACTED_PHONES)],
    partitions_def=campaign_partitions,
    can_subset=True,
)
def extracted_contacts(
    context: dg.AssetExecutionContext,
    campaign_run: Current,
    raw_listings: pl.DataFrame,
    contact_pages: pl.DataFrame,
) -> Results:
    """Two assets from one reading of the stored pages."""
    inputs = {"raw_listings": raw_listings, "contact_pages": contact_pages}
    with campaign_run.stage(EXTRACTED_EMAILS.name) as run:
        is_remote = run.settings.cluster and not run.options.offline
        run_shards = _cluster(run).read if is_remote else read_here
        emails, phones = extract_site_contacts(run, raw_listings, contact_pages, run_shards)
        for table, output in ((EXTRACTED_EMAILS, emails), (EXTRACTED_PHONES, phones)):
            if dg.AssetKey(table.name) in context.selected_asset_keys:
                yield from checked(run, table, output, inputs, output_name=table.name)


@dg.asset(**_table_asset(VALIDATED_LEADS), retry_policy=NETWORK_RETRY)
def validated_leads(
    campaign_run: Current,
    dns: DnsResource,
    raw_listings: pl.DataFrame,
    contact_pages: pl.DataFrame,
    extracted_emails: pl.DataFrame,
    extracted_phones: pl.DataFrame,
) -> Results:
    """One row per listing, with its best checked email and phone or the reason for having none."""
    inputs = {
        "raw_listings": raw_listings,
        "contact_pages": contact_pages,
        "extracted_emails": extracted_emails,
        "extracted_phones": extracted_phones,
    }
    with campaign_run.stage(VALIDATED_LEADS.name) as run:
        leads = validate_leads(
            run,
            listings=raw_listings,
            pages=contact_pages,
            emails=extracted_emails,
            phones=extracted_phones,
            details=run.warehouse.read(SITE_DETAILS, run.campaign.name),
            matches=run.warehouse.read(SITE_MATCHES, run.campaign.name),
            resolver=dns.resolver(run.settings),
        )
        yield from checked(run, VALIDATED_LEADS, leads, inputs)


@dg.asset(**_table_asset(DEDUPLICATED_LEADS))
def deduplicated_leads(campaign_run: Current, validated_leads: pl.DataFrame) -> Results:
    """One row per business location, with the listings merged into it."""
    with campaign_run.stage(DEDUPLICATED_LEADS.name) as run:
        leads = deduplicate_leads(run, validated_leads)
        yield from checked(run, DEDUPLICATED_LEADS, leads, {"validated_leads": validated_leads})


@dg.asset(**_table_asset(LEAD_EXPORTS))
def lead_exports(campaign_run: Current, deduplicated_leads: pl.DataFrame) -> Results:
    """One row per file written."""
    with campaign_run.stage(LEAD_EXPORTS.name) as run:
        files = export_leads(run, deduplicated_leads)
        yield from checked(run, LEAD_EXPORTS, files, {"deduplicated_leads": deduplicated_leads})


LEAD_ASSETS = (
    raw_listings,
    contact_pages,
    extracted_contacts,
    validated_leads,
    deduplicated_leads,
    lead_exports,
)


@dg.asset(
    **_stored_as(CATALOGUE_ITEMS, "catalogues"),
    partitions_def=catalogue_partitions,
    check_specs=[quality_check(CATALOGUE_ITEMS, catalogue_partitions)],
    retry_policy=NETWORK_RETRY,
)
def catalog_items(campaign_run: Current, http: HttpResource, dns: DnsResource) -> Results:
    """One row per item that the campaign's recipe has harvested."""
    with campaign_run.stage(CATALOGUE_ITEMS.name) as run:
        apply_retention(run)
        items, abort = build_catalogue(run, http.clients(run.settings, dns))
        yield from checked(run, CATALOGUE_ITEMS, items, {}, is_aborted=abort is not None)
        # Here and not in an asset downstream, which an aborted harvest would never reach.
        export_catalogue(run)
        if abort:
            raise abort
