"""The models of `dbt_quality` as assets, and its tests as their checks."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import dagster as dg
import duckdb

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.orchestration.campaign_run import CampaignRun
from scrape_assets.orchestration.compiled_marts import Mart, MartTest, load_compiled
from scrape_assets.warehouse.database import Session, Warehouse

STAGE = "quality_marts"
_PROJECT = load_compiled()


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
    specs=[_asset_spec(mart) for mart in _PROJECT.marts],
    check_specs=[
        dg.AssetCheckSpec(test.name, asset=test.mart, additional_deps=test.deps)
        for test in _PROJECT.tests
    ],
    can_subset=True,
    required_resource_keys={"campaign_run", "settings"},
)
def quality_marts(context: dg.AssetExecutionContext) -> Iterator[Any]:
    """Tables that span stages, runs and campaigns."""
    # The marts alone are built by a run that has no campaign.
    current: CampaignRun | None = context.resources.campaign_run
    with current.stage(STAGE) if current else nullcontext():
        seconds, failing_rows = _build(Warehouse(Home(context.resources.settings.home)))
    for name, taken in seconds.items():
        if dg.AssetKey(name) in context.selected_asset_keys:
            yield dg.MaterializeResult(asset_key=name, metadata={"seconds": taken})
    for check in context.assets_def.check_specs:
        if check.key in context.selected_asset_check_keys:
            failures = failing_rows[check.name]
            if failures and current:
                current.add_message(f"Quality warning: {check.name} fails for {failures:,} rows.")
            yield dg.AssetCheckResult(
                asset_key=check.asset_key,
                check_name=check.name,
                passed=not failures,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"failing_rows": failures},
            )


def _build(warehouse: Warehouse) -> tuple[dict[str, float], dict[str, int]]:
    """The seconds that each mart took, and how many rows fail each test."""
    with warehouse.lock:
        # First, so that the marts can never withhold the leads.
        warehouse.publish()
        try:
            with warehouse.transaction() as session:
                seconds = {mart.name: _create(session, mart) for mart in _PROJECT.marts}
                failing_rows = {test.name: _count(session, test) for test in _PROJECT.tests}
        except duckdb.Error as error:
            raise ScrapeAssetsError(
                f"the leads are published, but the marts failed: {error}"
            ) from error
        warehouse.publish()
    return seconds, failing_rows


def _create(session: Session, mart: Mart) -> float:
    started = time.perf_counter()
    session.execute(f"CREATE OR REPLACE TABLE {mart.name} AS {mart.sql}")
    return time.perf_counter() - started


def _count(session: Session, test: MartTest) -> int:
    # The line break ends a comment on the query's last line.
    return int(session.query(f"SELECT count(*) FROM ({test.sql}\n)").item())  # noqa: S608
