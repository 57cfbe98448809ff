"""Stores each asset as its campaign's rows in the DuckDB table of the same name.

The stock DuckDB IO manager deletes and inserts outside a transaction, so a kill between the two
empties the partition.
"""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import dagster as dg
import polars as pl
import psutil
from dagster_duckdb import DuckDBResource
from duckdb import DuckDBPyConnection

from scrape_assets.core.errors import InputError
from scrape_assets.orchestration.campaign_run import CampaignRun
from scrape_assets.pipeline.quality.check import CheckedPartition
from scrape_assets.pipeline.quality.record import latest_builds, record_partition
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.engine import DUCKDB_CONFIG, is_small, open_file
from scrape_assets.warehouse.tables import ALL_TABLES

_TABLES = {table.name: table for table in ALL_TABLES}
# A step that builds two tables is named for the first.
_STAGE_OF_STEP = {"extracted_contacts": "extracted_emails"}


def _open(path: Path) -> AbstractContextManager[DuckDBPyConnection]:
    return open_file(path) if is_small(path) else _open_in_new_engine(path)


@contextmanager
def _open_in_new_engine(path: Path) -> Iterator[DuckDBPyConnection]:
    resource = DuckDBResource(database=str(path), connection_config=DUCKDB_CONFIG)
    # The resource leaves its connection open when the block raises.
    with resource.get_connection() as connection, closing(connection):
        yield connection


class WarehouseIOManager(dg.IOManager):
    def __init__(self, current: CampaignRun) -> None:
        self._current = current

    # Not made up front: a run of the marts alone has this manager, but no campaign.
    @property
    def _warehouse(self) -> Warehouse:
        return Warehouse(self._current.home, _open)

    def handle_output(self, context: dg.OutputContext, obj: CheckedPartition) -> None:
        with self._current.guarded(), self._warehouse.transaction() as session:
            record_partition(session, obj)

    def load_input(self, context: dg.InputContext) -> pl.DataFrame:
        """The input's partition; an `AssetIn` can name the `columns` it needs in its metadata."""
        table, campaign = _TABLES[context.asset_key.path[-1]], context.partition_key
        release_memory()
        columns = (context.definition_metadata or {}).get("columns")
        stage = _STAGE_OF_STEP.get(context.op_def.name, context.op_def.name)
        with self._current.guarded(stage), self._warehouse.transaction() as session:
            if table.name not in latest_builds(session, campaign):
                raise InputError(f"{campaign} has no {table.name} yet: materialize that first")
            return session.read(table, campaign, columns)


@dg.io_manager(required_resource_keys={"campaign_run"})
def warehouse_io_manager(context: dg.InitResourceContext) -> WarehouseIOManager:
    """One transaction a partition, in the private warehouse."""
    return WarehouseIOManager(context.resources.campaign_run)


# A collection takes a noticeable share of a small run.
_WORTH_RELEASING_BYTES = 500_000_000


def release_memory() -> None:
    if psutil.Process().memory_info().rss < _WORTH_RELEASING_BYTES:
        return
    # Dagster holds a step's frames in reference cycles.
    gc.collect()
    # glibc keeps what DuckDB and Python have freed, where polars' own allocator cannot use it.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
