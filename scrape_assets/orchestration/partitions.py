"""One partition a campaign, in the set of its kind.

There is no time dimension: a past day cannot be crawled, and history lives in columns.
"""

import dagster as dg

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.operations.dagster_names import PARTITION_SETS
from scrape_assets.pipeline.recipes.files import CampaignKind, kind_of

PARTITIONS = {
    kind: dg.DynamicPartitionsDefinition(name=name) for kind, name in PARTITION_SETS.items()
}
campaign_partitions = PARTITIONS[CampaignKind.LEADS]
catalogue_partitions = PARTITIONS[CampaignKind.CATALOGUE]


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
