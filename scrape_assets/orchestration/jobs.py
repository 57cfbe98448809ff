"""The job that builds a campaign's leads, and the job that builds a catalogue."""

import dagster as dg

from scrape_assets.orchestration.assets import LEAD_ASSETS, catalog_items
from scrape_assets.orchestration.instance import QUIET_CONSOLE
from scrape_assets.orchestration.marts import quality_marts
from scrape_assets.orchestration.partitions import CATALOGUE_JOB, LEADS_JOB

leads_job = dg.define_asset_job(
    LEADS_JOB,
    selection=[*LEAD_ASSETS, quality_marts],
    config=QUIET_CONSOLE,
    description="One campaign, from its listings to its exports and the quality marts.",
)
catalogue_job = dg.define_asset_job(
    CATALOGUE_JOB,
    selection=[catalog_items],
    config=QUIET_CONSOLE,
    description="One catalogue campaign, from its recipe to its exports.",
)
