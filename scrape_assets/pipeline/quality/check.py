"""Turns a stage's output into what is stored: good rows, quarantined rows and a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import polars as pl

from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.quality.measures import MEASURES, Inputs
from scrape_assets.pipeline.quality.rows import split_valid_rows
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.warehouse.schema import Table


@dataclass(frozen=True, kw_only=True)
class CheckedPartition:
    run: RunContext
    table: Table
    frames: Mapping[Table, pl.DataFrame]
    """The good rows of the table and of its side tables."""
    rejected: Mapping[Table, Sequence[RejectedRow]]
    parts: Mapping[str, float]
    score: float
    warning: str | None
    """Why the check did not pass."""
    inputs: Sequence[str]
    report: Mapping[str, int | float | str]

    @property
    def row_count(self) -> int:
        return self.frames[self.table].height

    @property
    def quarantined_count(self) -> int:
        return sum(map(len, self.rejected.values()))


def check_partition(
    run: RunContext, table: Table, output: StageOutput, inputs: Inputs
) -> CheckedPartition:
    """Score the partition as its share of valid rows times the mean of its other shares."""
    frames, rejected = {}, {}
    for each, rows in {table: output.rows, **output.side_tables}.items():
        frames[each], rejected[each] = split_valid_rows(each, rows)
    rejected[table] = [*output.rejected, *rejected[table]]

    kept, set_aside = frames[table].height, sum(map(len, rejected.values()))
    valid = kept / (kept + set_aside) if set_aside else 1.0
    measured = MEASURES[table.name](frames[table], inputs)
    shares = {name: share for name, share in measured.items() if share is not None}
    score = valid * fmean(shares.values()) if shares else 0.0

    limits, warning = run.campaign.quality, None
    if valid < limits.min_valid:
        warning = f"{set_aside:,} of {kept + set_aside:,} rows were quarantined"
    # With nothing to measure, or no crawl asked for, a low score is no surprise.
    elif score < limits.min_score and shares and not run.options.offline:
        weakest = min(shares, key=shares.__getitem__)
        warning = (
            f"score {score:.2f} is under {limits.min_score:g}: {weakest} is {shares[weakest]:.0%}"
        )
    return CheckedPartition(
        run=run,
        table=table,
        frames=frames,
        rejected=rejected,
        parts={name: round(share, 4) for name, share in {"valid": valid, **shares}.items()},
        score=round(score, 4),
        warning=warning,
        inputs=list(inputs),
        report=output.report,
    )
