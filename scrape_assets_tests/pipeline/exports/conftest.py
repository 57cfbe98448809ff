import pytest

from scrape_assets.core.campaign.exports import Selection
from scrape_assets.pipeline.exports.filters import matches
from scrape_assets.pipeline.exports.people import People
from scrape_assets.pipeline.exports.stage import Export, Stock
from scrape_assets.suppression.suppressions import ExportFilter
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.people import LEAD_PEOPLE
from scrape_assets.warehouse.tables.validated import EMAIL_COLUMNS


@pytest.fixture
def write(tmp_path):
    """Exports leads to a file with the given ending, without a warehouse."""

    def write_leads(ending, *leads, **selection):
        path, frame = tmp_path / f"leads.{ending}", DEDUPLICATED_LEADS.frame(leads)
        chosen = Selection(**selection)
        nobody = People(LEAD_PEOPLE.frame(), frame.clear().select("lead_id", *EMAIL_COLUMNS))
        stock = Stock(frame, nobody, ExportFilter(), matches(frame, chosen))
        Export.of("shops", stock, chosen).write(path)
        return path

    return write_leads
