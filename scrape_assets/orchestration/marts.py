"""The models of `dbt_quality` as assets, and its tests as their checks."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, dbt_assets

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.orchestration.campaign_run import CampaignRun
from scrape_assets.orchestration.dbt_project import MANIFEST, invoke_dbt
from scrape_assets.warehouse.database import Warehouse

STAGE = "quality_marts"
_UNIQUE_ID = "dagster_dbt/unique_id"


class _Translator(DagsterDbtTranslator):
    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return "quality"


@dbt_assets(
    manifest=MANIFEST,
    dagster_dbt_translator=_Translator(
        DagsterDbtTranslatorSettings(enable_duplicate_source_asset_keys=True)
    ),
    required_resource_keys={"campaign_run", "settings"},
)
def quality_marts(context: dg.AssetExecutionContext) -> Iterator[Any]:
    """Tables that span stages, runs and campaigns."""
    # The marts alone are built by a run that has no campaign.
    current: CampaignRun | None = context.resources.campaign_run
    with current.stage(STAGE) if current else nullcontext():
        results = _build(Warehouse(Home(context.resources.settings.home)))
    for spec in context.assets_def.specs:
        if spec.key in context.selected_asset_keys:
            seconds = results[spec.metadata[_UNIQUE_ID]].execution_time
            yield dg.MaterializeResult(asset_key=spec.key, metadata={"seconds": seconds})
    for check in context.assets_def.check_specs:
        if check.key in context.selected_asset_check_keys:
            failures = results[check.metadata[_UNIQUE_ID]].failures
            if failures and current:
                current.add_message(f"Quality warning: {check.name} fails for {failures:,} rows.")
            yield dg.AssetCheckResult(
                asset_key=check.asset_key,
                check_name=check.name,
                passed=not failures,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"failing_rows": failures},
            )


def _build(warehouse: Warehouse) -> dict[str, Any]:
    """Each node's result. The leads are published first, so that dbt can never withhold them."""
    with warehouse.lock:
        warehouse.publish()
        build = invoke_dbt(
            ["build"], warehouse=warehouse.path, scratch=warehouse.home.folder("dbt")
        )
        warehouse.publish()
    if errors := [result.message for result in build.results if result.status == "error"]:
        raise ScrapeAssetsError(f"the leads are published, but dbt failed: {errors[0]}")
    return {result.node.unique_id: result for result in build.results}
