"""Gives a row that has a name and a town, but no website, the contacts that Overture has for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from scrape_assets.core.campaign.sources import MAX_PLACES, MIN_CONFIDENCE
from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import Area, Box, Point
from scrape_assets.core.listing import Listing
from scrape_assets.core.normalise.given import GIVEN_SCHEMA, given_frames
from scrape_assets.core.normalise.listings import normalise
from scrape_assets.core.wording import Phrase
from scrape_assets.net.clients import HttpClients
from scrape_assets.pipeline.listings.geocoding import gazetteer
from scrape_assets.pipeline.listings.geocoding.towns import folded
from scrape_assets.pipeline.listings.overture.places import to_listing
from scrape_assets.pipeline.listings.overture.themes import Overture
from scrape_assets.pipeline.listings.search_services import open_overture
from scrape_assets.pipeline.matching.text import normalise_addresses, normalise_names
from scrape_assets.pipeline.run import RunContext

_UNKNOWN_TOWN = "no website: its town is unknown or ambiguous, so it was not looked up"
_NO_MATCH = "no website: Overture has no such business in its town"
_SEVERAL = "no website: Overture has several such businesses in its town"
_NO_WEBSITE = "no website: Overture has none for it"
_TOWN = ("city", "state", "country")
_COMPARED = ("name", *_TOWN, "address", "postcode", "phone", "other_phones")
_TAKEN = ("website", "site", "phone", "lookup_source", "licence", "warning")

_Row = dict[str, Any]


def with_looked_up_contacts(rows: pl.DataFrame, run: RunContext, http: HttpClients) -> pl.DataFrame:
    """`rows`, with `lookup_source` where a place gave contacts, and a warning where none did."""
    wanting = rows.with_row_index("row").filter(
        pl.col("website").is_null(), pl.col("source") != "overture", ~pl.col("closed")
    )
    wanting = _comparable(wanting.select("row", *_COMPARED).drop_nulls(["name", "city"]))
    if wanting.is_empty():
        return rows
    towns = _towns(wanting, run.campaign.region)
    boxes = [box for area in dict.fromkeys(towns.values()) for box in area.boxes()]
    with open_overture(run, http) as overture:
        given = given_frames(_namesakes(overture, wanting["key"], boxes))
        places, _ = normalise(
            pl.concat([GIVEN_SCHEMA.to_frame(), *given]),
            region=None,
            social_hosts=run.campaign.social_hosts,
        )
    by_name: dict[str, list[_Row]] = defaultdict(list)
    for place in _comparable(places.unique("source_id")).iter_rows(named=True):
        by_name[place["key"]].append(place)
    outcomes = pl.DataFrame(
        (
            {"row": row["row"], **_outcome(row, towns.get(_town_of(row)), by_name[row["key"]])}
            for row in wanting.iter_rows(named=True)
        ),
        schema={"row": pl.UInt32, **dict.fromkeys(_TAKEN, pl.String)},
    )
    count = outcomes["lookup_source"].count()
    run.add_message(f"Overture gave contacts for {count:,} of {wanting.height:,} without a website")
    return _filled(rows, outcomes)


def _comparable(rows: pl.DataFrame) -> pl.DataFrame:
    address = normalise_addresses(rows).select("house", "street")
    return rows.with_columns(address, key=normalise_names(rows["name"])["letters"])


def _town_of(row: _Row) -> str:
    return ", ".join(filter(None, map(row.get, _TOWN)))


def _towns(rows: pl.DataFrame, region: str | None) -> dict[str, Area]:
    names = sorted(set(map(_town_of, rows.select(_TOWN).unique().iter_rows(named=True))))
    if len(names) > MAX_PLACES:
        raise InputError(
            f"{Phrase.LOOK_UP} rows in at most {MAX_PLACES:,} towns, and these are in"
            f" {len(names):,}: split the list"
        )
    towns = {}
    for name in names:
        with suppress(InputError):
            if isinstance(found := gazetteer.locate(name, region), Area):
                towns[name] = found
    return towns


def _namesakes(overture: Overture, keys: pl.Series, boxes: Sequence[Box]) -> Iterator[Listing]:
    """The open, trusted places that have one of the names."""
    for table in filter(len, overture.places(boxes)) if boxes else ():
        batch = pl.DataFrame(table.select(["names", "confidence"]))
        names = normalise_names(batch["names"].struct.field("primary"))["letters"]
        is_wanted = names.is_in(keys.implode()) & (
            batch["confidence"].fill_null(1) >= MIN_CONFIDENCE
        )
        listings = map(to_listing, table.filter(is_wanted.to_arrow()).to_pylist())
        yield from (each for each in listings if not each.closed and each.latitude is not None)


def _outcome(row: _Row, town: Area | None, namesakes: list[_Row]) -> dict[str, str | None]:
    if not town:
        return {"warning": _UNKNOWN_TOWN}
    matches = [each for each in namesakes if _is_in(town, row, each) and not _differ(row, each)]
    if len(matches) != 1:
        return {"warning": _SEVERAL if matches else _NO_MATCH}
    [place] = matches
    outcome = {"warning": None if place["website"] else _NO_WEBSITE}
    if not place["website"] and (row["phone"] or not place["phone"]):
        return outcome
    taken = {name: place[name] for name in ("website", "site", "phone", "licence")}
    return outcome | taken | {"lookup_source": f"overture:{place['source_id']}"}


def _is_in(town: Area, row: _Row, place: _Row) -> bool:
    """A town's circle takes in its neighbours, whose businesses are others."""
    names = folded(row["city"]), folded(town.name.partition(",")[0])
    is_near = town.contains(Point(place["latitude"] or 0, place["longitude"] or 0))
    return is_near and (not place["city"] or folded(place["city"]) in names)


def _differ(row: _Row, place: _Row) -> bool:
    """Whether anything else that the row says is not so of the place."""
    phones = [{each["phone"], *each["other_phones"]} for each in (row, place)]
    if row["phone"] and place["phone"] and phones[0].isdisjoint(phones[1]):
        return True
    postcodes = [folded(each["postcode"] or "") for each in (row, place)]
    return not max(postcodes, key=len).startswith(min(postcodes, key=len)) or any(
        row[part] and place[part] and row[part] != place[part] for part in ("house", "street")
    )


def _filled(rows: pl.DataFrame, outcomes: pl.DataFrame) -> pl.DataFrame:
    found = (
        pl.select(row=pl.int_range(rows.height, dtype=pl.UInt32))
        .join(outcomes, on="row", how="left", maintain_order="left")
        .drop("row")
    )
    licences = pl.concat_list("licence", found["licence"]).list.drop_nulls().list.join(" AND ")
    return rows.with_columns(
        *(pl.col(name).fill_null(found[name]) for name in ("website", "site", "phone")),
        lookup_source=found["lookup_source"],
        licence=licences.replace("", None),
        warnings=pl.concat_list("warnings", found["warning"]).list.drop_nulls(),
    )
