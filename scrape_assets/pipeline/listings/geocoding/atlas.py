"""Where states and countries lie, judged by their towns, since GeoNames has no outlines."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from scrape_assets.core.geography import Box, Point
from scrape_assets.core.geonames import scan_towns
from scrape_assets.pipeline.listings.geocoding.geonames_states import state_codes
from scrape_assets.pipeline.listings.geocoding.nearby import towns_in_reach
from scrape_assets.pipeline.listings.geocoding.towns import Town

# Where towns are dense the first radius settles a point, which keeps the pairs few.
_RADII_KM = (8, 20, 60)
# Another state's nearest town must be this many times farther than the nearest of all, and more.
_BORDER_FACTOR = 2
_BORDER_MARGIN_KM = 2
_MOST_RECODED = 0.2
_LEAST_MARGIN_DEGREES = 0.5
_MARGIN_SHARE = 0.2
_WIDEST_DEGREES = 15

_KM = pl.col("km")


@cache
def town_table() -> pl.DataFrame:
    """`area` numbers each state of each country."""
    towns = scan_towns().drop("other_names").collect()
    # A country's states may have been renumbered since their names were published.
    recoded = (pl.col("division") != pl.col("former_division")).mean().over("country")
    return towns.with_row_index("town").with_columns(
        area=pl.col("town").min().over("country", "division"),
        division=pl.when(recoded.fill_null(0) <= _MOST_RECODED).then("division"),
    )


def described(found: pl.DataFrame, points: pl.DataFrame) -> pl.DataFrame:
    """Each row's `town` in full, with its state's `code`, unless it is in another country."""
    towns = town_table().select("town", "id", "name", "country", "division")
    found = (
        found.join(towns, on="town")
        .join(points.select("row", "row_code", row_country="country"), on="row")
        .filter((pl.col("country") == pl.col("row_country")).fill_null(True))
    )
    divisions = found.select("country", "division").unique().drop_nulls()
    codes = [state_codes(country).get(division) for country, division in divisions.iter_rows()]
    coded = divisions.with_columns(code=pl.Series(codes, dtype=pl.String))
    return found.join(coded, on=("country", "division"), how="left")


def states_at(points: pl.DataFrame) -> pl.DataFrame:
    """The state's `code` for each `row` that no other state's town is nearly as close to."""
    return _settled(points, by="area")


def regions_at(points: Sequence[Point], *, states: bool) -> list[str | None]:
    """The code of each point's state or country, or None where it is in doubt."""
    blank = pl.lit(None, pl.String)
    rows = pl.DataFrame(points, Point._fields, orient="row").with_row_index("row")
    rows = rows.with_columns(country=blank, row_code=blank)
    found = _settled(rows, by="area" if states else "country")
    codes = dict(found.select("row", "code" if states else "country").iter_rows())
    return [codes.get(row) for row in range(len(points))]


def state_of(town: Town) -> str | None:
    return state_codes(town.country).get(town.division)


@cache
def extent_of(code: str) -> Box | None:
    """A box that holds a country or a state, if its towns are known."""
    towns = town_table().filter(country=code[:2])
    if "-" in code:
        divisions = [division for division, own in state_codes(code[:2]).items() if own == code]
        towns = towns.filter(pl.col("division").is_in(divisions))
    if towns.is_empty():
        return None
    corners = towns.select(
        pl.min("longitude", "latitude").name.prefix("least_"), pl.max("longitude", "latitude")
    )
    box = Box(*corners.row(0))
    # The wider the land, the farther beyond its last town a business may lie.
    margin = _LEAST_MARGIN_DEGREES + _MARGIN_SHARE * min(box.north - box.south, _WIDEST_DEGREES)
    west, south, east, north = (
        edge + sign * margin for edge, sign in zip(box, (-1, -1, 1, 1), strict=True)
    )
    return Box(max(west, -180), max(south, -90), min(east, 180), min(north, 90))


def _settled(points: pl.DataFrame, *, by: str) -> pl.DataFrame:
    towns = town_table().select("town", "latitude", "longitude", area=by)
    waiting = points.select("row", "latitude", "longitude")
    clearance = _KM.min() * _BORDER_FACTOR + _BORDER_MARGIN_KM
    settled = []
    for radius in _RADII_KM:
        if waiting.is_empty():
            break
        judged = pl.concat(
            pairs.with_columns(clearance=clearance.over("row"))
            .filter(pl.col("clearance") <= radius, pl.col("clearance") >= _KM)
            .group_by("row")
            .agg(pl.col("town").min(), is_sure=pl.col("area").min() == pl.col("area").max())
            .collect()
            for pairs in towns_in_reach(waiting, towns, reach_km=pl.lit(radius), cell_km=radius / 2)
        )
        settled.append(judged.filter("is_sure"))
        waiting = waiting.join(judged, on="row", how="anti")
    return described(pl.concat(settled), points)
