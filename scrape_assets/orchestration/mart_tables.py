"""Builds the marts' tables from the compiled dbt project, and runs its tests."""

import time
from contextlib import suppress
from dataclasses import dataclass

import duckdb

from scrape_assets.core.errors import CopyHeldError, ScrapeAssetsError
from scrape_assets.orchestration.compiled_marts import Mart, MartTest, load_compiled
from scrape_assets.warehouse.database import Session, Warehouse

STAGE = "quality_marts"
PROJECT = load_compiled()


class MartsError(ScrapeAssetsError):
    """The marts could not be built. The leads are published all the same."""


@dataclass(frozen=True)
class BuiltMarts:
    metadata: dict[str, dict[str, float]]
    """Each mart's rows, and the seconds that it took."""
    failing_rows: dict[str, dict[str, int]]
    """By test, then by campaign."""
    tested: list[str]
    """The campaigns whose stages agree. The tests skip the others."""


def build_marts(warehouse: Warehouse) -> BuiltMarts:
    """Publishes the warehouse, whether or not the marts can be built."""
    with warehouse.lock:
        # First, so that the marts can never withhold the leads. A copy that is held is published
        # later, by any command, and must then have its marts.
        with suppress(CopyHeldError):
            warehouse.publish()
        try:
            with warehouse.transaction() as session:
                metadata = {mart.name: _create(session, mart) for mart in PROJECT.marts}
                failing_rows = {test.name: _count(session, test) for test in PROJECT.tests}
                tested = session.query("SELECT campaign FROM campaign_funnel WHERE stages_agree")
        except duckdb.Error as error:
            raise MartsError(f"the leads are published, but the marts failed: {error}") from error
        warehouse.publish()
    return BuiltMarts(metadata, failing_rows, tested["campaign"].to_list())


def _create(session: Session, mart: Mart) -> dict[str, float]:
    started = time.perf_counter()
    session.execute(f"CREATE OR REPLACE TABLE {mart.name} AS {mart.sql}")
    seconds = time.perf_counter() - started
    rows = session.query(f"SELECT count(*) FROM {mart.name}").item()  # noqa: S608
    return {"dagster/row_count": rows, "seconds": seconds}


def _count(session: Session, test: MartTest) -> dict[str, int]:
    # The line break ends a comment on the query's last line.
    sql = f"SELECT campaign, count(*) FROM ({test.sql}\n) GROUP BY campaign"  # noqa: S608
    return dict(session.query(sql).iter_rows())
