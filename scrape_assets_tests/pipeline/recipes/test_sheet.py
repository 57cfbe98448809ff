import json

import polars as pl

from scrape_assets.core.campaign.exports import Format, Selection
from scrape_assets.pipeline.recipes.catalogue_export import CatalogueExport


def test_items_read_by_an_earlier_recipe_still_fit_their_columns():
    fields = pl.DataFrame(
        {"name": ["a", "b", "c"], "type": ["price", "text", "url"], "many": [False, False, True]}
    )
    items = pl.DataFrame({"data": [json.dumps({"a": 3, "b": [1], "c": "x"}), '{"a": "3 lei"}']})
    export = CatalogueExport(items, fields, Selection(fields=("a", "b", "c")))
    (batch,) = export.sheet(Format.JSON).batches()
    assert batch.rows() == [(3.0, "[1]", ["x"]), (None, None, [])]
