"""Writes a campaign's leads to files."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import polars as pl

from scrape_assets.core.campaign.exports import LeadFilter, Selection
from scrape_assets.pipeline.exports.files import (
    Recorder,
    attribution,
    exports_lock,
    write_export,
    write_run_files,
)
from scrape_assets.pipeline.exports.filters import wanted_leads
from scrape_assets.pipeline.exports.people import People
from scrape_assets.pipeline.exports.selection import (
    Chosen,
    Facts,
    LeftOut,
    choose,
    describe_left_out,
)
from scrape_assets.pipeline.exports.sheet import Sheet, lead_sheet
from scrape_assets.pipeline.exports.xlsx_summary import summarise
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.suppressions import ExportFilter
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS


def export_leads(run: RunContext, leads: pl.DataFrame) -> StageOutput:
    """Write the files that each run leaves in the data folder."""
    slug, options = run.campaign.name, run.campaign.exports
    formats = list(dict.fromkeys(options.formats))
    records = []
    with exports_lock(run.home):
        with run.warehouse.transaction() as session:
            stock = Stock.read(session, slug, leads, options)
        export = Export.of(slug, stock, options)
        for record in write_run_files(run, formats, export.write):
            records.append(record)
            run.progress(len(records), len(formats))
    left_out = export.chosen.left_out
    if left_out and formats:
        run.add_message(f"Left out of the exports: {describe_left_out(left_out)}.")
    report = {
        "rows": export.sheet.row_count,
        **{why.value: left_out.get(why, 0) for why in LeftOut},
    }
    return StageOutput(LEAD_EXPORTS.frame(records), report=report)


@dataclass(frozen=True, slots=True)
class Stock:
    """What an export chooses from."""

    leads: pl.DataFrame
    people: People
    suppressed: ExportFilter
    wanted: pl.Series
    """For each lead, whether the filters hold."""

    @classmethod
    def read(cls, session: Session, slug: str, leads: pl.DataFrame, wanted: LeadFilter) -> Self:
        people = People.read(session, slug)
        if wanted.email_kind == "named":
            leads = people.with_named_addresses(leads)
        suppressed = suppressions.for_export(session, slug)
        return cls(leads, people, suppressed, wanted_leads(session, slug, leads, wanted))


@dataclass(frozen=True, slots=True)
class Export:
    """Chosen leads in their columns, ready to be written in any format."""

    slug: str
    leads: pl.DataFrame
    selection: Selection
    chosen: Chosen
    sheet: Sheet

    @classmethod
    def of(
        cls,
        slug: str,
        stock: Stock,
        selection: Selection,
        exported_before: pl.Series | None = None,
        *,
        only_wanted: bool = False,
    ) -> "Export":
        masked, is_suppressed = stock.suppressed.mask(stock.leads)
        facts = Facts(is_suppressed, stock.wanted, exported_before)
        chosen = choose(masked, selection, facts, only_wanted=only_wanted)
        people = stock.people.without(stock.suppressed.contacts)
        sheet = lead_sheet(masked, chosen.positions, selection, people)
        return cls(slug, masked, selection, chosen, sheet)

    @property
    def written(self) -> pl.DataFrame:
        return self.leads[self.chosen.positions]

    @property
    def attribution(self) -> list[str]:
        licences = self.leads["licences"].gather(self.chosen.positions).explode()
        return attribution(licences.drop_nulls().unique())

    def write(self, path: Path, recorder: Recorder = nullcontext) -> dict[str, object]:
        """Write the file, and return its row of lead_exports."""
        now, preset = datetime.now(UTC), self.selection.preset
        # A CRM's importer takes a workbook of one sheet.
        summary = None if preset else summarise(self.slug, self.leads, self.chosen, now)
        return write_export(path, self.sheet, summary, self.attribution, recorder) | self.facts

    @property
    def facts(self) -> dict[str, object]:
        """The columns of lead_exports that only an export of leads has."""
        preset = self.selection.preset
        return {"preset": preset and preset.value, "left_out": json.dumps(self.chosen.left_out)}
