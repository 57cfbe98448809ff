"""The models of `dbt_quality` as assets, and its tests as their checks."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import dagster as dg

from scrape_assets.core.home import Home
from scrape_assets.orchestration.campaign_run import CampaignRun
from scrape_assets.orchestration.compiled_marts import Mart
from scrape_assets.orchestration.mart_tables import PROJECT, STAGE, build_marts
from scrape_assets.warehouse.database import Warehouse


def _asset_spec(mart: Mart) -> dg.AssetSpec:
    columns = [dg.TableColumn(name, "?", doc) for name, doc in mart.columns.items()]
    return dg.AssetSpec(
        mart.name,
        deps=mart.deps,
        description=mart.description,
        metadata={
            "dagster/table_name": mart.name,
            "dagster/column_schema": dg.TableSchema(columns),
        },
        group_name="quality",
        code_version=mart.code_version,
        kinds={"dbt", "duckdb"},
        skippable=True,
    )


@dg.multi_asset(
    specs=[_asset_spec(mart) for mart in PROJECT.marts],
    check_specs=[
        dg.AssetCheckSpec(test.name, asset=test.mart, additional_deps=test.deps)
        for test in PROJECT.tests
    ],
    can_subset=True,
    required_resource_keys={"campaign_run", "settings"},
)
def quality_marts(context: dg.AssetExecutionContext) -> Iterator[Any]:
    """Tables that span stages, runs and campaigns."""
    # The marts alone are built by a run that has no campaign.
    current: CampaignRun | None = context.resources.campaign_run
    with current.stage(STAGE) if current else nullcontext():
        built = build_marts(Warehouse(Home(context.resources.settings.home)))
    for name, metadata in built.metadata.items():
        if dg.AssetKey(name) in context.selected_asset_keys:
            yield dg.MaterializeResult(asset_key=name, metadata=metadata)
    for check in context.assets_def.check_specs:
        if check.key in context.selected_asset_check_keys:
            failing = built.failing_rows[check.name]
            if current and current.record.campaign in built.tested:
                _note_check(current, check, failing.get(current.record.campaign, 0))
            yield dg.AssetCheckResult(
                asset_key=check.asset_key,
                check_name=check.name,
                passed=not failing,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"failing_rows": sum(failing.values())},
            )


def _note_check(current: CampaignRun, check: dg.AssetCheckSpec, failures: int) -> None:
    """The check spans campaigns, but a run answers only for its own rows."""
    if failures:
        current.add_message(f"Quality warning: {check.name} fails for {failures:,} rows.")
    problem = f"{failures:,} rows break it" if failures else None
    current.mart_checks[f"{check.asset_key.path[-1]}.{check.name}"] = problem
