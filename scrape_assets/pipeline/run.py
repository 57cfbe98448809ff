"""The input that every stage shares, and the output that each returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from scrape_assets.core.campaign.model import Campaign, RunOptions
from scrape_assets.core.home import Home
from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.settings import Settings
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.schema import Table

_DAY = 86_400


@dataclass(frozen=True, kw_only=True)
class RunContext:
    run_id: str
    campaign: Campaign
    options: RunOptions
    started_at: datetime
    """In UTC. A run that resumes an interrupted one keeps its start, so a refresh resumes too."""
    settings: Settings
    warehouse: Warehouse
    """For earlier state. A stage does not store its own output: its caller does."""
    progress: Callable[[int, int | None], None]
    """Takes the units done and their total, if known. Cheap enough to call for each one."""
    add_message: Callable[[str], None]
    """Shows the user a line. It is also logged, so it must hold no contact or secret."""

    @property
    def home(self) -> Home:
        return self.warehouse.home

    def fresh_since(self, days: float) -> float:
        """The timestamp before which a stored answer is asked for again."""
        return self.started_at.timestamp() - (0 if self.options.refresh else days * _DAY)


@dataclass(frozen=True)
class StageOutput:
    """An asset's partition, stored in one transaction with its side tables."""

    rows: pl.DataFrame
    side_tables: Mapping[Table, pl.DataFrame] = field(default_factory=dict)
    rejected: Sequence[RejectedRow] = ()
    report: Mapping[str, int | float | str] = field(default_factory=dict)
    """Figures for the run report and the Dagster UI; never a contact."""
