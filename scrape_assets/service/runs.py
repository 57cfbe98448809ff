"""Running a campaign in this process, and summarising the result."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import psutil

from scrape_assets.core.campaign.model import Campaign, RunOptions
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.core.imports import without_collection
from scrape_assets.operations.campaigns import check_and_save
from scrape_assets.operations.run_queue import Launcher
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.deduplication.changes import describe_changes, latest_counts
from scrape_assets.pipeline.recipes.files import CampaignKind, built_kind
from scrape_assets.service.lead_counts import tallies
from scrape_assets.service.leads import LeadReader
from scrape_assets.warehouse.published import read_published


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    funnel: dict[str, Any]
    """The campaign's row of campaign_funnel, with the leads as listed. Empty for a catalogue."""
    changes: str
    """What the run changed about the leads, in a line."""
    blanks: dict[str, int]
    """How many leads have no email, by reason, commonest first."""
    reports: dict[str, dict[str, Any]]
    """Each asset's own figures."""
    files: list[Path]


def run_campaign(store: Store, campaign: Campaign, options: RunOptions) -> RunRecord:
    """Save the campaign and run it here, to its end. Raises unless it succeeds."""
    with store.home.explaining_full_disk(), store.campaigns.running(campaign.name):
        check_and_save(store, campaign)
        record = _launch(store, campaign, options)
        if record.status == RunStatus.FAILED:
            raise (InputError if record.fault == Fault.INPUT else ScrapeAssetsError)(record.error)
        if record.status != RunStatus.SUCCEEDED:
            raise ScrapeAssetsError(f"the run was {record.status}; the same command resumes it")
    return record


def _launch(store: Store, campaign: Campaign, options: RunOptions) -> RunRecord:
    run_id = str(uuid4())
    store.queue.add(run_id, campaign.name, options, Launcher.TERMINAL, psutil.Process())
    try:
        # Importing Dagster takes seconds, which bad input should not have to wait for.
        with without_collection():
            from scrape_assets.orchestration.launcher import launch

        return launch(store.home, campaign, options, run_id)
    finally:
        store.queue.remove(run_id)


def summarise(store: Store, record: RunRecord) -> RunSummary:
    with read_published(store.home) as session:
        funnel, blanks = {}, {}
        if built_kind(session, record.campaign) == CampaignKind.LEADS:
            sql = "FROM campaign_funnel WHERE campaign = ?"
            funnel = session.query(sql, [record.campaign]).row(0, named=True)
            leads = LeadReader(store, session, record.campaign).listed_contacts()
            funnel |= {
                "leads": leads.height,
                "leads_with_email": leads["email"].count(),
                "leads_with_contact": leads["contact_name"].count(),
            }
            blanks = {each.name: each.count for each in tallies(leads["no_email_reason"])}
        changes = describe_changes(latest_counts(session, record.campaign))
        of_run = [record.run_id]
        reports = session.query(
            "SELECT asset, report FROM partition_builds WHERE run_id = ?", of_run
        )
        files = session.query("SELECT path FROM lead_exports WHERE run_id = ? ORDER BY 1", of_run)
    return RunSummary(
        funnel=funnel,
        changes=changes,
        blanks=blanks,
        reports={asset: json.loads(report) for asset, report in reports.iter_rows()},
        files=[Path(path) for path in files["path"]],
    )
