"""Converts Overture place records, in the current or the older schema, to listings."""

import re
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from scrape_assets.core.errors import InputError
from scrape_assets.core.geography import Box, Point
from scrape_assets.core.listing import Listing
from scrape_assets.core.taxonomy import Trade
from scrape_assets.pipeline.listings.overture.parquet import read_tables

RELEASE_NAME = re.compile(r"\d{4}-\d\d-\d\d(?:\.\d+)?")

_Place = Mapping[str, Any]

_CATEGORY_COLUMNS = ("taxonomy", "basic_category", "categories")
_USUAL_LICENCE = "CDLA-Permissive-2.0"
# For releases from before each source stated its licence.
_DATASET_LICENCES = {"foursquare": "Apache-2.0", "alltheplaces": "CC0-1.0"}


def is_overture(column_names: Iterable[str]) -> bool:
    names = set(column_names)
    return {"id", "names"} <= names and not names.isdisjoint(_CATEGORY_COLUMNS)


def read_places(path: Path) -> Iterator[Listing]:
    """Every place in a Parquet file, or in a folder of them."""
    for table in _local_tables(path, boxes=None):
        yield from map(_listing, table.to_pylist())


def find_places(
    path: Path, trades: Sequence[Trade], boxes: Sequence[Box]
) -> Iterator[tuple[Trade, Listing]]:
    """The places of each trade that lie in `boxes`."""
    for table in _local_tables(path, boxes):
        categories = [_categories(row) for row in table.select(_CATEGORY_COLUMNS).to_pylist()]
        for trade in trades:
            wanted = pa.array(map(trade.has_overture_category, categories), pa.bool_())
            for listing in map(_listing, table.filter(wanted).to_pylist()):
                if listing.latitude is not None:
                    yield trade, listing


def place_files(paths: Iterable[str]) -> list[str]:
    """Of the paths in a folder or bucket, the Parquet files with the newest release's places."""

    def is_data(path: str) -> bool:
        *folders, name = path.split("/")
        themes = {folder for folder in folders if folder.startswith(("theme=", "type="))}
        return (
            (name.lower().endswith((".parquet", ".geoparquet")) or "type=place" in themes)
            and not name.startswith((".", "_"))
            and name != "collections.parquet"
            and themes <= {"theme=places", "type=place"}
        )

    def release(path: str) -> str:
        return max(filter(RELEASE_NAME.fullmatch, path.split("/")), default="")

    data = sorted(filter(is_data, paths))
    newest = max(map(release, data), default="")
    return [path for path in data if release(path) == newest]


def _local_tables(path: Path, boxes: Sequence[Box] | None) -> Iterator[pa.Table]:
    files = [path]
    if path.is_dir():
        found = place_files(each.as_posix() for each in path.rglob("*") if each.is_file())
        if not (files := [Path(each) for each in found]):
            raise InputError(f"{path} holds no Parquet files of Overture places")
    for each in files:
        try:
            with pq.ParquetFile(each) as file:
                if not is_overture(file.schema_arrow.names):
                    raise InputError(
                        f"{each} does not hold Overture places: "
                        "it needs the columns id, names, and taxonomy or categories"
                    )
                yield from read_tables(file, boxes)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"{each} is not a readable file of Overture places: {error}") from None


def _categories(place: _Place) -> list[str]:
    """The primary one first."""
    current, older = place["taxonomy"] or {}, place["categories"] or {}
    names = (
        current.get("primary"),
        older.get("primary"),
        place["basic_category"],
        *(current.get("hierarchy") or ()),
        *(current.get("alternates") or ()),
        *(older.get("alternate") or ()),
    )
    return [name for name in names if name]


def _listing(place: _Place) -> Listing:
    address: _Place = next(filter(None, place["addresses"] or ()), {})
    point = _position(place)
    confidence = place["confidence"]
    extra = {
        "brand": ((place["brand"] or {}).get("names") or {}).get("primary"),
        "socials": ", ".join(_texts(place["socials"])),
        "overture_confidence": None if confidence is None else f"{confidence:.2f}",
    }
    return Listing(
        source="overture",
        source_id=place["id"],
        licence=_licence(place),
        name=(place["names"] or {}).get("primary"),
        address=address.get("freeform"),
        city=address.get("locality"),
        state=address.get("region"),
        postcode=address.get("postcode"),
        country=address.get("country"),
        phones=_texts(place["phones"]),
        websites=_texts(place["websites"]),
        emails=_texts(place["emails"]),
        category=next(iter(_categories(place)), None),
        latitude=point.latitude if point else None,
        longitude=point.longitude if point else None,
        closed=place["operating_status"] in ("permanently_closed", "closed"),
        extra={key: value for key, value in extra.items() if value},
    )


def _texts(values: list[str | None] | None) -> tuple[str, ...]:
    return tuple(filter(None, values or ()))


def _licence(place: _Place) -> str:
    licences = {
        source["license"]
        or _DATASET_LICENCES.get((source["dataset"] or "").lower(), _USUAL_LICENCE)
        for source in place["sources"] or ()
        if source
    }
    return " AND ".join(sorted(licences)) or _USUAL_LICENCE


def _position(place: _Place) -> Point | None:
    wkb = place["geometry"] or b""
    # A point in well-known binary: byte order, type, x, y.
    if len(wkb) == 21:
        _, longitude, latitude = struct.unpack("<Idd" if wkb[0] else ">Idd", wkb[1:])
        return Point(latitude, longitude)
    bbox = place["bbox"]
    if bbox and None not in bbox.values():
        return Box(bbox["xmin"], bbox["ymin"], bbox["xmax"], bbox["ymax"]).centre
    return None
