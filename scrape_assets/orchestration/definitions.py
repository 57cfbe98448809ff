"""Assembles the Dagster definitions. They read the settings when a run starts, not on import."""

import dagster as dg

from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.orchestration.campaign_run import campaign_run_resource
from scrape_assets.orchestration.io_manager import warehouse_io_manager
from scrape_assets.orchestration.marts import quality_marts
from scrape_assets.orchestration.resources import DnsResource, HttpResource, settings_resource
from scrape_assets.orchestration.schedules import campaign_schedules, catalogue_job, leads_job


def build_definitions(**replacements: object) -> dg.Definitions:
    """Each keyword replaces the resource of that name, such as `settings`, `http` or `dns`."""
    resources = {
        "settings": settings_resource,
        "campaign_run": campaign_run_resource,
        "warehouse": warehouse_io_manager,
        "dns": DnsResource(),
        "http": HttpResource(),
    }
    return dg.Definitions(
        assets=[*LEAD_ASSETS, quality_marts, catalog_items],
        jobs=[leads_job, catalogue_job],
        sensors=[campaign_schedules],
        resources=resources | replacements,
        # A process a step would cost five times as long; large stages start their own workers.
        executor=dg.in_process_executor,
    )


defs = build_definitions()


def job_named(name: str) -> dg.JobDefinition:
    return defs.resolve_job_def(name)
