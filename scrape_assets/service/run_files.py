"""Keeps the files that each campaign's last run wrote in step with opt-outs and bounces."""

from collections.abc import Collection, Sequence
from pathlib import Path

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, StoreError
from scrape_assets.pipeline.erasure.in_files import file_mentions
from scrape_assets.pipeline.exports.files import exports_lock, remove_run_file, run_file
from scrape_assets.pipeline.exports.stage import Export, Stock
from scrape_assets.pipeline.recipes.catalogue_export import CatalogueExport
from scrape_assets.pipeline.recipes.files import CampaignKind, built_kind
from scrape_assets.suppression.contacts import Contact
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS


def update_run_files(
    warehouse: Warehouse,
    changed: Collection[str],
    contacts: Sequence[Contact] = (),
    campaign: str | None = None,
) -> None:
    """Write again the files of the `changed` campaigns, and those that mention `contacts`."""
    home, problems = warehouse.home, []
    # A run writes its files under this lock too, and reads the opt-outs only once it has it.
    with exports_lock(home):
        for slug in [campaign] if campaign else Campaigns(home).names():
            paths = {each: run_file(home, slug, each) for each in Format}
            files = {each: path for each, path in paths.items() if path.is_file()}
            # All hold the same rows, and a workbook is the slowest to search.
            first = min(files, key=lambda each: each is Format.XLSX, default=None)
            try:
                if first and (slug in changed or file_mentions(files[first], contacts)):
                    _write_again(warehouse, slug, files)
            except OSError as error:
                problems.append(f"{paths[Format.CSV].parent} ({error.strerror})")
    if problems:
        raise StoreError(
            f"the list is changed, but not the last run's files in {', '.join(problems)}:"
            " do this again, or run the campaign"
        )


def _write_again(warehouse: Warehouse, slug: str, files: dict[Format, Path]) -> None:
    export: Export | CatalogueExport
    try:
        options = Campaigns(warehouse.home).load(slug).exports
        if built_kind(warehouse, slug) == CampaignKind.CATALOGUE:
            export = CatalogueExport.of(warehouse, slug, options)
        else:
            with warehouse.transaction() as session:
                stock = Stock.read(session, slug, session.read(DEDUPLICATED_LEADS, slug), options)
            export = Export.of(slug, stock, options)
        for path in files.values():
            export.write(path)
    except InputError:
        # The campaign's file has a mistake. No file is better than one with an opt-out in it.
        for file_format in files:
            remove_run_file(warehouse.home, slug, file_format)
