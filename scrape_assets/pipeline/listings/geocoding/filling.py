"""Fills a listing's blank town and state from its coordinates, and spells each state one way.

GeoNames gives each town a point and a population, but no outline. So a blank is filled only where
the towns around leave little doubt.
"""

import polars as pl

from scrape_assets.core.geonames import scan_towns
from scrape_assets.core.normalise.states import state_code, state_spelling, widest_state
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.pipeline.listings.geocoding.atlas import described, states_at, town_table
from scrape_assets.pipeline.listings.geocoding.nearby import towns_in_reach

# A town of 10,000 people reaches 4 km, and one of a million 40 km.
_REACH_KM = (pl.col("population").sqrt() / 25).clip(1.5, 40)
# A place must be within this share of a town's reach, and this many times farther out in a rival's.
_INNER_SHARE = 0.5
_RIVAL_FACTOR = 3
# GeoNames lists many districts as towns, so in a town's core those much smaller are no rivals.
_CORE_KM, _CORE_SHARE = 3, 0.25
_DOMINANCE = 5

_KM = pl.col("km")


def with_towns_and_states(rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` in their order, with only `city` and `state` changed."""
    is_located = pl.col("latitude").is_finite() & pl.col("longitude").is_finite()
    places = rows.select("city", "state", "country", "latitude", "longitude").with_row_index("row")
    places = places.join(
        _given_states(places), on=("state", "country"), how="left", maintain_order="left"
    )
    cities = rows["city"].clone()
    states = places["spelling"].fill_null(places["state"]).alias("state")
    if (points := places.filter(is_located, pl.col("state").is_null())).height:
        found = states_at(points)
        states.scatter(found["row"], map_distinct(found["code"], state_spelling))
        places = places.with_columns(
            places["row_code"].clone().scatter(found["row"], found["code"])
        )
    if (points := places.filter(is_located, pl.col("city").is_null())).height:
        found = _as_others_spell(_towns_at(points), places)
        cities.scatter(found["row"], found["name"])
    return rows.with_columns(cities, states)


def _given_states(places: pl.DataFrame) -> pl.DataFrame:
    given = places.select("state", "country").unique().drop_nulls()
    codes = pl.Series([state_code(*each) for each in given.iter_rows()], dtype=pl.String)
    return given.with_columns(
        spelling=map_distinct(codes, state_spelling), row_code=map_distinct(codes, widest_state)
    )


def _towns_at(points: pl.DataFrame) -> pl.DataFrame:
    """The town of each `row` that lies well within one, and in no rival."""
    towns = town_table().filter(~pl.col("is_district").fill_null(False))
    towns = towns.select("town", "population", "latitude", "longitude")
    people, share = pl.col("population"), _KM / pl.col("reach")
    is_core = (_KM <= _CORE_KM) & (share <= _CORE_SHARE)
    core_people = pl.when(is_core).then(people).max().over("row").fill_null(0)
    spots = points.select("row", "latitude", "longitude")
    found = pl.concat(
        pairs.filter(people * _DOMINANCE >= core_people)
        .filter(share <= share.min().over("row") * _RIVAL_FACTOR)
        .filter(pl.len().over("row") == 1, share <= _INNER_SHARE)
        .select("row", "town")
        .collect()
        for pairs in towns_in_reach(spots, towns, reach_km=_REACH_KM, cell_km=4)
    )
    found = described(found, points)
    return found.filter((pl.col("code") == pl.col("row_code")).fill_null(True))


def _as_others_spell(found: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """GeoNames says "Munich". Beside rows that say "München", that would be a second town."""
    given = places.drop_nulls("city").group_by("country", name="city").len()
    towns = found.select("id", "country", "name").unique()
    unseen = towns.join(given, on="country", how="semi").join(
        given, on=("country", "name"), how="anti"
    )
    usual = (
        scan_towns()
        .join(unseen.lazy(), on="id", how="semi")
        .select("id", "country", name=pl.col("other_names").str.split("|"))
        .collect()
        .explode("name")
        .join(given, on=("country", "name"))
        # A former name may be another town's today.
        .join(town_table(), on=("country", "name"), how="anti")
        .sort("len", "name")
        .unique("id", keep="last")
    )
    found = found.join(usual.select("id", usual="name"), on="id", how="left")
    return found.select("row", name=pl.coalesce("usual", "name"))
