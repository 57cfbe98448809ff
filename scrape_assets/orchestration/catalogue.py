"""The catalogue asset. Its partitions are apart from those of the lead assets."""

import dagster as dg

from scrape_assets.orchestration.assets import NETWORK_RETRY, Current
from scrape_assets.orchestration.checks import Results, checked, quality_check, table_metadata
from scrape_assets.orchestration.partitions import catalogue_partitions
from scrape_assets.orchestration.resources import HttpResource
from scrape_assets.pipeline.erasure.during_runs import apply_retention
from scrape_assets.pipeline.recipes.catalogue import build_catalogue
from scrape_assets.pipeline.recipes.catalogue_export import export_catalogue
from scrape_assets.warehouse.tables.catalogue import CATALOG_ITEMS


@dg.asset(
    group_name="catalogues",
    io_manager_key="warehouse",
    metadata=table_metadata(CATALOG_ITEMS),
    kinds={"duckdb"},
    partitions_def=catalogue_partitions,
    check_specs=[quality_check(CATALOG_ITEMS, catalogue_partitions)],
    retry_policy=NETWORK_RETRY,
)
def catalog_items(campaign_run: Current, http: HttpResource) -> Results:
    """One row per item that the campaign's recipe has harvested."""
    with campaign_run.stage(CATALOG_ITEMS.name) as run:
        apply_retention(run)
        items, abort = build_catalogue(run, http.config(run.settings))
        yield from checked(run, CATALOG_ITEMS, items, {})
        # Here and not in an asset downstream, which an aborted harvest would never reach.
        export_catalogue(run)
        if abort:
            raise abort
