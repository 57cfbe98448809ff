import json

import polars as pl

from scrape_assets.core.campaign.exports import Selection
from scrape_assets.pipeline.recipes.catalogue_export import catalogue_sheet


def test_items_read_by_an_earlier_recipe_still_fit_their_columns():
    fields = pl.DataFrame(
        {"name": ["a", "b", "c"], "type": ["price", "text", "url"], "many": [False, False, True]}
    )
    items = pl.DataFrame({"data": [json.dumps({"a": 3, "b": [1], "c": "x"}), '{"a": "3 lei"}']})
    (batch,) = catalogue_sheet(items, fields, Selection(fields=("a", "b", "c"))).batches()
    assert batch.rows() == [(3.0, "[1]", ["x"]), (None, None, [])]
