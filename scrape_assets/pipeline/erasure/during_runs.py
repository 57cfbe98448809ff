"""Keeps forgotten and expired contacts out of what a run stores."""

from dataclasses import replace
from typing import cast

from scrape_assets.core.errors import StoreError
from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.erasure.forgetting import clear_handover, erase_forgotten
from scrape_assets.pipeline.erasure.old_data import remove_old_data
from scrape_assets.pipeline.run import RunContext, StageOutput
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.frames import redact_value
from scrape_assets.suppression.scrubbing import scrub_rows
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.tables import ALL_TABLES


def scrub(warehouse: Warehouse, output: StageOutput) -> StageOutput:
    """`output` without any forgotten contact."""
    forgotten = suppressions.forgotten(warehouse)
    if not forgotten:
        return output
    table = next((each for each in ALL_TABLES if each.schema == output.rows.schema), None)
    return StageOutput(
        rows=scrub_rows(output.rows, table, forgotten),
        side_tables={
            each: scrub_rows(rows, each, forgotten) for each, rows in output.side_tables.items()
        },
        rejected=[_scrub_rejected(row, forgotten) for row in output.rejected],
        report={
            name: forgotten.redact(figure) if isinstance(figure, str) else figure
            for name, figure in output.report.items()
        },
    )


def _scrub_rejected(row: RejectedRow, forgotten: Blocklist) -> RejectedRow:
    content = cast(dict[str, object], redact_value(dict(row.content), forgotten))
    return replace(row, reason=forgotten.redact(row.reason), content=content)


def apply_retention(run: RunContext) -> None:
    """Remove what has been kept for too long, in every campaign that no other run is building."""
    finish_erasures(run)
    if not run.options.offline:
        clear_handover(run.home, run.settings, run.campaign.name)
    remove_old_data(run.warehouse, run.settings, run.add_message, run.campaign.name)


def finish_erasures(run: RunContext) -> None:
    """Complete an erasure that was cut short, or that came while a run held the contact."""
    try:
        erase_forgotten(run.warehouse, run.settings, own_campaign=run.campaign.name)
    except StoreError as error:
        # It stays due. One locked file must not stop every campaign.
        run.add_message(f"An erasure is not complete: {error}")
