"""Time, memory and accuracy of deduplication on invented listings with known truth.

python -m benchmarks.matching [--rows N] [--shape campaign|guide|map] [--stage]
"""

import argparse
import resource
import sys
import tempfile
import time
from array import array
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import polars as pl

from benchmarks.matching_listings import SHAPES, Listings, Row
from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.pipeline.deduplication.stage import deduplicate_leads
from scrape_assets.pipeline.matching.duplicates import find_duplicates
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables.validated import VALIDATED_LEADS

TARGET_SECONDS, TARGET_GIGABYTES, TARGET_DUPLICATES = 120, 3, 0.02
_ROWS_A_BRANCH = 100


def error_rates(clusters: Iterable[Sequence[int]], truth: Sequence[int]) -> tuple[float, float]:
    """The share of leads that repeat a business, and of businesses lost in another's lead."""
    leads = pieces = 0
    for cluster in clusters:
        leads += 1
        pieces += len({truth[row] for row in cluster})
    businesses = len(set(truth))
    return (pieces - businesses) / leads, (pieces - leads) / businesses


def _stored(rows: Iterator[Row]) -> pl.DataFrame:
    """The listings in a frame, so that inventing them is not timed."""
    frames = []
    while batch := list(islice(rows, 20_000)):
        frames.append(pl.DataFrame(batch, infer_schema_length=None))
    return pl.concat(frames, how="vertical_relaxed")


def _validated(listings: pl.DataFrame) -> pl.DataFrame:
    now = datetime.now(UTC)
    given = listings.with_columns(
        listing_id=pl.col("id").cast(pl.String).str.zfill(16),
        source=pl.lit("csv"),
        site_status=pl.lit("not_crawled"),
        score=10,
        tier=pl.lit("D"),
        first_seen=now,
        last_seen=now,
    )
    return given.select(
        (pl.col(name) if name in given else pl.lit(None)).cast(kind).alias(name)
        for name, kind in VALIDATED_LEADS.schema.items()
    )


def _run_stage(validated: pl.DataFrame) -> pl.Series:
    with tempfile.TemporaryDirectory() as folder:
        run = RunContext(
            run_id="benchmark",
            campaign=parse_campaign({"name": "benchmark", "sources": [{"file": "unused.csv"}]}),
            options=RunOptions(),
            started_at=datetime.now(UTC),
            settings=Settings(),
            warehouse=Warehouse(Home(Path(folder))),
            progress=lambda done, total: None,
            add_message=print,
        )
        return deduplicate_leads(run, validated).rows["listing_ids"].cast(pl.List(pl.Int64))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--shape", choices=SHAPES, default="campaign")
    parser.add_argument("--stage", action="store_true", help="the stage, not find_duplicates")
    options = parser.parse_args()
    branches = options.rows // _ROWS_A_BRANCH
    listings = _stored(Listings(options.rows, shape=options.shape, chain=branches).rows())
    truth = array("L", listings["truth"])
    if options.stage:
        listings = _validated(listings)

    start, start_cpu = time.perf_counter(), time.process_time()
    found = (
        _run_stage(listings) if options.stage else find_duplicates(listings.iter_rows(named=True))
    )
    seconds, cpu = time.perf_counter() - start, time.process_time() - start_cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / 1e9 if sys.platform == "darwin" else peak * 1024 / 1e9
    duplicates, lost = error_rates(found.to_list() if options.stage else found, truth)

    print(f"{options.rows:,} invented listings with {', '.join(SHAPES[options.shape])}")
    print(f"malls, clinics and small chains, and one chain of {branches:,} branches")
    print(f"leads       {len(found):,} for {len(set(truth)):,} businesses")
    print(f"time        {seconds:.1f} s, {cpu:.1f} s of CPU (target: under {TARGET_SECONDS} s)")
    print(f"peak memory {gigabytes:.2f} GB with the input (target: under {TARGET_GIGABYTES} GB)")
    print(f"duplicates  {duplicates:.2%} of leads (target: under {TARGET_DUPLICATES:.0%})")
    print(f"lost        {lost:.2%} of businesses, merged into another")
    is_met = seconds < TARGET_SECONDS and gigabytes < TARGET_GIGABYTES
    return 0 if is_met and duplicates < TARGET_DUPLICATES else 1


if __name__ == "__main__":
    sys.exit(main())
