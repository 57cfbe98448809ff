"""The two jobs, and the definitions that hold for every data folder."""

import dagster as dg

from scrape_assets.operations.dagster_names import JOBS, QUIET_CONSOLE
from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.orchestration.campaign_run import campaign_run_resource
from scrape_assets.orchestration.io_manager import warehouse_io_manager
from scrape_assets.orchestration.launchpad import HOW_TO_START
from scrape_assets.orchestration.marts import quality_marts
from scrape_assets.orchestration.resources import DnsResource, HttpResource, settings_resource
from scrape_assets.orchestration.upkeep import campaign_upkeep
from scrape_assets.pipeline.recipes.files import CampaignKind

leads_job = dg.define_asset_job(
    JOBS[CampaignKind.LEADS],
    selection=[*LEAD_ASSETS, quality_marts],
    config=QUIET_CONSOLE,
    description=f"One campaign, from its listings to its exports and the marts.\n\n{HOW_TO_START}",
)
catalogue_job = dg.define_asset_job(
    JOBS[CampaignKind.CATALOGUE],
    selection=[catalog_items],
    config=QUIET_CONSOLE,
    description="One catalogue campaign, from its recipe to its exports. For a new one, add a"
    " partition, and give `recipe` and `base_url` under `campaign_run` in the launchpad.",
)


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
        sensors=[campaign_upkeep],
        resources=resources | replacements,
        # A process a step would cost five times as long; large stages start their own workers.
        executor=dg.in_process_executor,
    )


def job_named(name: str) -> dg.JobDefinition:
    return build_definitions().resolve_job_def(name)
