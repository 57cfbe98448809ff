"""A campaign's leads, delivered as the user's own sheet."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import polars as pl

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.choices import HeldBack
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.enrichment import writing
from scrape_assets.pipeline.enrichment.answers import Answers
from scrape_assets.pipeline.enrichment.own_sheet import Additions, additions
from scrape_assets.pipeline.exports.files import Recorder, attribution, format_of, place_export
from scrape_assets.pipeline.exports.people import People
from scrape_assets.pipeline.exports.selection import LeftOut, is_refusing
from scrape_assets.pipeline.exports.sheet import Sheet
from scrape_assets.pipeline.listings.files.grid import Grid, read_grid
from scrape_assets.suppression import suppressions
from scrape_assets.warehouse.database import Warehouse

_ORIGINS = "SELECT line, listing_id FROM source_rows WHERE campaign = ? AND file = ? ORDER BY rowid"
_READ_AT = (
    "SELECT max(built_at) FROM partition_builds WHERE campaign = ? AND asset = 'raw_listings'"
)


def check_sheet_format(path: Path) -> None:
    if format_of(path) not in (Format.CSV, Format.XLSX):
        raise InputError(f"your own sheet comes back as .csv or .xlsx, not as {path.suffix}")


@dataclass(frozen=True)
class SheetExport:
    source: Path
    grid: Grid
    added: Additions
    written: pl.DataFrame
    """The leads that it tells of."""
    left_out: dict[LeftOut, int]

    @classmethod
    def of(
        cls,
        warehouse: Warehouse,
        campaign: Campaign,
        leads: pl.DataFrame,
        request: ExportRequest,
        file: Path | None = None,
    ) -> Self:
        """Without a `file`, of the campaign's last one."""
        files = [each for each in campaign.sources if isinstance(each, FileSource)]
        files = [each for each in files if each.file == file] or files
        if not files:
            raise InputError(f"{campaign.name} has no file of yours to give back")
        source, slug = files[-1], campaign.name
        grid = read_grid(source, campaign.region)
        with warehouse.transaction() as session:
            read_at = session.query(_READ_AT, [slug]).item()
            origins = session.query(_ORIGINS, [slug, source.label])
            is_changed = not read_at or source.file.stat().st_mtime > read_at.timestamp()
            if is_changed or (origins.is_empty() and len(grid.rows) > grid.header_line):
                raise InputError(
                    f"{source.file.name} has changed since it was read: run {slug} again"
                )
            suppressed = suppressions.for_export(session, slug)
            leads, is_suppressed = suppressed.mask(leads)
            refuses = is_refusing(leads) & (HeldBack.NO_SOLICITATION not in request.include)
            reasons = {LeftOut.SUPPRESSED: pl.lit(is_suppressed), LeftOut.NO_SOLICITATION: refuses}
            why = pl.coalesce(
                pl.when(test).then(pl.lit(key.value)) for key, test in reasons.items()
            )
            is_here = (
                pl.col("listing_ids")
                .list.eval(pl.element().is_in(origins["listing_id"].implode()))
                .list.any()
            )
            leads = leads.with_columns(why=why).filter(is_here)
            withheld = dict(leads.drop_nulls("why").select("lead_id", "why").iter_rows())
            people = People.read(session, slug).without(suppressed.contacts)
            answers = Answers.read(session, slug, leads, people, withheld)
        counts = leads["why"].drop_nulls().value_counts().iter_rows()
        return cls(
            source.file,
            grid,
            additions(grid, source.columns, origins, answers),
            leads.filter(pl.col("why").is_null()),
            {LeftOut(reason): count for reason, count in counts},
        )

    @property
    def sheet(self) -> Sheet:
        """All its values in one column, for the record of which contacts it holds."""
        own = (cell for _, cells in self.grid.rows for cell in cells)
        values = pl.Series(
            [*own, *(each for row in self.added.cells for each in row.values())], dtype=pl.String
        )
        return Sheet(
            ["value"], sum(map(bool, self.added.cells)), lambda: iter([values.to_frame("value")])
        )

    @property
    def facts(self) -> dict[str, object]:
        return {"left_out": json.dumps(self.left_out)}

    def write(self, path: Path, recorder: Recorder = nullcontext) -> dict[str, object]:
        check_sheet_format(path)

        def write_to(file: BinaryIO) -> None:
            if format_of(path) is Format.CSV:
                writing.write_csv(file, self.grid, self.added)
            else:
                writing.write_workbook(file, self.grid, self.added, self.source)

        notices = attribution(self.written["licences"].explode().drop_nulls().unique())
        return place_export(path, sum(map(bool, self.added.cells)), write_to, notices, recorder)
