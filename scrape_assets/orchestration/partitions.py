"""One partition a campaign, in the set of its kind.

There is no time dimension: a past day cannot be crawled, and history lives in columns.
"""

import dagster as dg

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.recipes.files import CampaignKind, kind_of

PARTITION_TAG = "dagster/partition"
SCHEDULED_TAG = "scrape_assets/scheduled_for"
LEADS_JOB = "build_leads"
CATALOGUE_JOB = "build_catalogue"

campaign_partitions = dg.DynamicPartitionsDefinition(name="campaign")
catalogue_partitions = dg.DynamicPartitionsDefinition(name="catalogue")

JOBS = {CampaignKind.LEADS: LEADS_JOB, CampaignKind.CATALOGUE: CATALOGUE_JOB}
PARTITIONS = {CampaignKind.LEADS: campaign_partitions, CampaignKind.CATALOGUE: catalogue_partitions}


def wanted_partitions(
    instance: dg.DagsterInstance, campaigns: Campaigns
) -> dict[CampaignKind, list[str]]:
    """The campaigns of each kind. One whose files cannot be read stays where it is."""
    catalogues = instance.get_dynamic_partitions(str(catalogue_partitions.name))
    wanted: dict[CampaignKind, list[str]] = {kind: [] for kind in CampaignKind}
    for slug in campaigns.names():
        try:
            kind = kind_of(campaigns.load(slug))
        except InputError:
            kind = CampaignKind.CATALOGUE if slug in catalogues else CampaignKind.LEADS
        wanted[kind].append(slug)
    return wanted
