"""The names by which Dagster knows our code, for those who reach it without importing it."""

from dataclasses import asdict

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.pipeline.recipes.files import CampaignKind

LOCATION = "scrape_assets"
REPOSITORY = "__repository__"
PARTITION_TAG = "dagster/partition"
SCHEDULE_TAG = "scrape_assets/campaign"
SCHEDULED_TAG = "scrape_assets/scheduled_for"
JOBS = {CampaignKind.LEADS: "build_leads", CampaignKind.CATALOGUE: "build_catalogue"}
PARTITION_SETS = {CampaignKind.LEADS: "campaign", CampaignKind.CATALOGUE: "catalogue"}
# Every event is in the run's log anyway.
QUIET_CONSOLE = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_config(options: RunOptions) -> dict[str, object]:
    return {**QUIET_CONSOLE, "resources": {"campaign_run": {"config": asdict(options)}}}
