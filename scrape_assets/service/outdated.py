"""Tells whether a campaign's leads are older than their inputs, and what to do about it."""

from scrape_assets.core.models import Record
from scrape_assets.operations.store import Store
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.published import browse_published

_BEHIND = """
    SELECT campaign, list_sort(list(DISTINCT input)), list_sort(list(DISTINCT asset))
    FROM outdated_assets
    WHERE campaign = coalesce(?, campaign) AND asset <> 'lead_exports'
        AND campaign IN (SELECT campaign FROM partition_builds WHERE asset = 'deduplicated_leads')
    GROUP BY campaign ORDER BY campaign
"""


class Outdated(Record):
    inputs: list[str]
    """The assets that have been built again, and that the leads do not yet reflect."""
    assets: list[str]
    """Materializing these and everything downstream brings the leads up to date, as a run does."""
    message: str

    @property
    def for_export(self) -> str:
        """In the past tense, since it stays with the export."""
        return (
            f"This file's leads were older than their inputs ({', '.join(self.inputs)}) when it was"
            " written. Export again after a whole run of the campaign."
        )


def outdated_leads(session: Session, slug: str | None) -> dict[str, Outdated]:
    """By campaign, of one or of all. Those that are up to date are left out."""
    return {
        campaign: Outdated(
            inputs=inputs,
            assets=assets,
            message=f"The leads of {campaign} are older than their inputs ({', '.join(inputs)})."
            f" Run the campaign again, or in Dagster materialize {', '.join(assets)}"
            " and everything downstream.",
        )
        for campaign, inputs, assets in session.query(_BEHIND, [slug]).iter_rows()
    }


def published_outdated(store: Store, slug: str | None = None) -> dict[str, Outdated]:
    with browse_published(store.home) as session:
        return outdated_leads(session, slug)
