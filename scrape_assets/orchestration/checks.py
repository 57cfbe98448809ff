"""The pandera check on every table asset, and what the Dagster UI shows of it."""

import warnings
from collections.abc import Generator
from typing import Any

import dagster as dg

from scrape_assets.orchestration.partitions import campaign_partitions
from scrape_assets.pipeline.erasure.during_runs import scrub
from scrape_assets.pipeline.quality.check import CheckedPartition, check_partition
from scrape_assets.pipeline.quality.measures import Inputs
from scrape_assets.pipeline.quality.rows import ShapeError
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.warehouse.schema import Table

CHECK_NAME = "quality"

Results = Generator[dg.Output[CheckedPartition | None] | dg.AssetCheckResult, None, None]


def quality_check(
    table: Table, partitions: dg.PartitionsDefinition = campaign_partitions
) -> dg.AssetCheckSpec:
    with warnings.catch_warnings():
        # Partitioned checks are a preview, which is why Dagster's version is pinned.
        warnings.simplefilter("ignore", dg.PreviewWarning)
        return dg.AssetCheckSpec(
            CHECK_NAME,
            asset=table.name,
            description="A wrong shape blocks, a bad row is quarantined, and a low score warns.",
            blocking=True,
            partitions_def=partitions,
        )


def table_metadata(table: Table) -> dict[str, Any]:
    columns = [dg.TableColumn(each.name, each.kind.value, each.doc) for each in table.columns]
    return {"dagster/table_name": table.name, "dagster/column_schema": dg.TableSchema(columns)}


def checked(
    run: RunContext,
    table: Table,
    output: StageOutput,
    inputs: Inputs,
    *,
    output_name: str = "result",
    is_aborted: bool = False,
) -> Results:
    """A stage's output as an asset's value and its check's result."""
    try:
        scrubbed = scrub(run.warehouse, output)
        partition = check_partition(run, table, scrubbed, inputs, is_aborted=is_aborted)
    except ShapeError as error:
        yield dg.AssetCheckResult(
            asset_key=table.name, check_name=CHECK_NAME, passed=False, description=str(error)
        )
        raise
    scores: dict[str, Any] = {
        "score": partition.score,
        **{f"score/{name}": share for name, share in partition.parts.items()},
        "quarantined": partition.quarantined_count,
    }
    # The check's own plot mixes campaigns; the materialization's is per partition.
    metadata = {"dagster/row_count": partition.row_count, **scores, **partition.report}
    yield dg.Output(partition, output_name, metadata)
    if partition.passed is None:
        # Dagster requires the check's output, and shows one without a result as skipped.
        yield dg.Output(None, quality_check(table).get_python_identifier())
        return
    if partition.warning:
        run.add_message(f"Quality warning on {table.name}: {partition.warning}.")
    yield dg.AssetCheckResult(
        asset_key=table.name,
        check_name=CHECK_NAME,
        passed=partition.passed,
        severity=dg.AssetCheckSeverity.WARN,
        description=partition.warning,
        metadata=scores,
    )
