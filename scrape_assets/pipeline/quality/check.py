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
from scrape_assets.warehouse.tables.catalogue import CATALOGUE_ITEMS


@dataclass(frozen=True, kw_only=True)
class CheckedPartition:
    run: RunContext
    table: Table
    frames: Mapping[Table, pl.DataFrame]
    """The good rows of the table and of its side tables."""
    rejected: Mapping[Table, Sequence[RejectedRow]]
    parts: Mapping[str, float]
    score: float
    passed: bool | None
    """None if the check was skipped."""
    warning: str | None
    """Why it failed."""
    inputs: Sequence[str]
    report: Mapping[str, int | float | str]

    @property
    def row_count(self) -> int:
        return self.frames[self.table].height

    @property
    def quarantined_count(self) -> int:
        return sum(map(len, self.rejected.values()))


def check_partition(
    run: RunContext, table: Table, output: StageOutput, inputs: Inputs, *, is_aborted: bool = False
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
    # With no crawl a low score is no surprise, and a catalogue's says nothing of its site.
    is_excused = run.options.offline and (score < limits.min_score or table is CATALOGUE_ITEMS)
    is_skipped = is_excused or not shares
    if is_aborted:
        # The rows are mostly an earlier run's, and the bad ones were never reached.
        score, shares = 0.0, shares | {"finished": 0.0}
        warning = "the harvest was aborted, so its items may be old or missing"
    elif valid < limits.min_valid:
        warning = f"{set_aside:,} of {kept + set_aside:,} rows were quarantined"
    elif score < limits.min_score and not is_skipped:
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
        passed=False if warning else None if is_skipped else True,
        warning=warning,
        inputs=list(inputs),
        report=output.report,
    )
