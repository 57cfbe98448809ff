"""Assembles the Dagster definitions. They read the settings when a run starts, not on import."""

import dagster as dg

from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.orchestration.campaign_run import campaign_run_resource
from scrape_assets.orchestration.io_manager import warehouse_io_manager
from scrape_assets.orchestration.jobs import catalogue_job, leads_job
from scrape_assets.orchestration.marts import quality_marts
from scrape_assets.orchestration.resources import DnsResource, HttpResource
from scrape_assets.orchestration.schedules import campaign_schedules

_dns = DnsResource()

defs = dg.Definitions(
    assets=[*LEAD_ASSETS, quality_marts, catalog_items],
    jobs=[leads_job, catalogue_job],
    sensors=[campaign_schedules],
    resources={
        "campaign_run": campaign_run_resource,
        "warehouse": warehouse_io_manager,
        "dns": _dns,
        "http": HttpResource(dns=_dns),
    },
    # A process a step would cost five times as long; large stages start their own workers.
    executor=dg.in_process_executor,
)


def job_named(name: str) -> dg.JobDefinition:
    return defs.resolve_job_def(name)
