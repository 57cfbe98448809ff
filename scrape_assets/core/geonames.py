"""GeoNames' towns, states and countries (CC BY 4.0), which `hatch_build.py` puts in the wheel."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

_PACKAGE = "scrape_assets_geonames"


def scan_towns() -> "pl.LazyFrame":
    """A row for each town of 500 people or more.

    `division` is GeoNames' code of its state, and `other_names` are joined by `|`. Towns of 15,000
    people or more are `is_larger`. Only they have `is_district`, and `former_division`: the
    state's code when `state_names` were published.
    """
    import polars as pl

    schema = {
        "id": pl.UInt32, "name": pl.String, "latitude": pl.Float64, "longitude": pl.Float64,
        "country": pl.String, "population": pl.UInt32, "division": pl.String,
        "is_larger": pl.Boolean, "former_division": pl.String, "is_district": pl.Boolean,
        "other_names": pl.String,
    }  # fmt: skip
    path = str(files(_PACKAGE) / "towns.tsv")
    towns = pl.scan_csv(path, separator="\t", quote_char=None, schema=pl.Schema(schema), glob=False)
    return towns.with_columns(pl.col("division", "other_names").fill_null(""))


@cache
def state_names() -> dict[str, dict[str, list[str]]]:
    """For each country, the names of each of its states by GeoNames' code."""
    return dict(json.loads((files(_PACKAGE) / "states.json").read_bytes()))


def names_of_countries() -> dict[str, list[str]]:
    """Each country's codes and English name."""
    return dict(json.loads((files(_PACKAGE) / "countries.json").read_bytes()))
