import pytest

from scrape_assets.core.campaign.exports import Selection
from scrape_assets.pipeline.exports.filters import matches
from scrape_assets.pipeline.exports.stage import Export
from scrape_assets.suppression.suppressions import ExportFilter
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS


@pytest.fixture
def write(tmp_path):
    """Exports leads to a file with the given ending, without a warehouse."""

    def write_leads(ending, *leads, **selection):
        path, frame = tmp_path / f"leads.{ending}", DEDUPLICATED_LEADS.frame(leads)
        chosen = Selection(**selection)
        Export.of("shops", frame, chosen, ExportFilter(), matches(frame, chosen)).write(path)
        return path

    return write_leads
