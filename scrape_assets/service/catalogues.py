"""What a catalogue campaign holds, from the published tables."""

import json
from contextlib import suppress

from pydantic import JsonValue

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.errors import InputError
from scrape_assets.core.models import Record
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.exports.files import run_file
from scrape_assets.pipeline.recipes.files import CampaignKind, built_kind, kind_of
from scrape_assets.service.lead_counts import Tally
from scrape_assets.warehouse.published import browse_published

_SAMPLE_SIZE = 20
_COUNT = "SELECT count(*), avg(completeness) FROM catalog_items WHERE campaign = ?"
_FIELDS = "FROM catalog_fields WHERE campaign = ? ORDER BY position"
_SAMPLE = "SELECT item_id, url, data FROM catalog_items WHERE campaign = ? LIMIT ?"
_SKIPPED = """
SELECT reason AS name, count(*) AS count FROM quarantined_rows
WHERE campaign = ? AND asset = 'catalog_items' GROUP BY 1 ORDER BY 2 DESC, 1
"""


class CatalogueField(Record):
    name: str
    type: str
    many: bool
    required: bool
    filled: int
    """How many items have a value for it."""


class CatalogueItem(Record):
    item_id: str
    url: str
    data: dict[str, JsonValue]


class CatalogueFile(Record):
    format: Format
    path: str
    size_bytes: int


class Catalogue(Record):
    item_count: int
    completeness: float | None
    """The share of all fields of all items that have a value."""
    fields: list[CatalogueField]
    skipped: list[Tally]
    """Items that the latest run could not store, commonest reason first."""
    files: list[CatalogueFile]
    """What the latest run left on the server. To download the items, ask for an export."""
    sample: list[CatalogueItem]
    """The first 20."""


def campaign_kind(store: Store, slug: str, campaign: Campaign | None) -> CampaignKind:
    """By its sources, or by what it has built where their files cannot be read."""
    if campaign:
        with suppress(InputError):
            return kind_of(campaign)
    with browse_published(store.home) as session:
        return built_kind(session, slug) or CampaignKind.LEADS


def catalogue(store: Store, slug: str) -> Catalogue:
    from scrape_assets.suppression.frames import redact_frame
    from scrape_assets.suppression.suppressions import suppressed

    store.campaigns.require(slug)
    with browse_published(store.home) as session:
        count, completeness = session.query(_COUNT, [slug]).row(0)
        fields = session.query(_FIELDS, [slug]).to_dicts()
        skipped = session.query(_SKIPPED, [slug]).to_dicts()
        sample = redact_frame(
            session.query(_SAMPLE, [slug, _SAMPLE_SIZE]), suppressed(session, slug)
        )
    paths = {each: run_file(store.home, slug, each) for each in Format if fields}
    return Catalogue(
        item_count=count,
        completeness=completeness,
        fields=[CatalogueField(**row) for row in fields],
        skipped=[Tally(**row) for row in skipped],
        files=[
            CatalogueFile(format=each, path=str(path), size_bytes=path.stat().st_size)
            for each, path in paths.items()
            if path.is_file()
        ],
        sample=[
            CatalogueItem(item_id=item_id, url=url, data=json.loads(data))
            for item_id, url, data in sample.drop_nulls().iter_rows()
        ],
    )
