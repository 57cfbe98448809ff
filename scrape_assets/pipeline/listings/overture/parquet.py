"""Reads the wanted columns and row groups of an Overture file, into one shape for every schema."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scrape_assets.core.geography import Box

_TEXT = pa.string()
_TEXTS = pa.list_(_TEXT)
_EDGES = ("xmin", "ymin", "xmax", "ymax")
_ADDRESS_PARTS = ("freeform", "locality", "postcode", "region", "country")
_BATCH_ROWS = 20_000

BBOX = pa.struct(dict.fromkeys(_EDGES, pa.float64()))
SCHEMA = pa.schema(
    {
        "id": _TEXT,
        "geometry": pa.binary(),
        "bbox": BBOX,
        "names": pa.struct({"primary": _TEXT}),
        "basic_category": _TEXT,
        "taxonomy": pa.struct({"primary": _TEXT, "hierarchy": _TEXTS, "alternates": _TEXTS}),
        "categories": pa.struct({"primary": _TEXT, "alternate": _TEXTS}),
        "confidence": pa.float64(),
        "websites": _TEXTS,
        "socials": _TEXTS,
        "emails": _TEXTS,
        "phones": _TEXTS,
        "brand": pa.struct({"names": pa.struct({"primary": _TEXT})}),
        "addresses": pa.list_(pa.struct(dict.fromkeys(_ADDRESS_PARTS, _TEXT))),
        "operating_status": _TEXT,
        "sources": pa.list_(pa.struct({"dataset": _TEXT, "license": _TEXT})),
    }
)


def read_tables(file: pq.ParquetFile, boxes: Sequence[Box] | None) -> Iterator[pa.Table]:
    """The file's places in `SCHEMA`; with `boxes`, those in them or lacking a `bbox`."""
    for group, near in groups_in(file, boxes).items():
        yield from read_group(file, group, SCHEMA, near)


def groups_in(file: pq.ParquetFile, boxes: Sequence[Box] | None) -> dict[int, list[Box]]:
    """The row groups that may have rows in the boxes, each with the boxes that it touches."""
    leaves = [column.path for column in file.schema]
    groups = {}
    for group in range(file.num_row_groups):
        extent = _extent(file.metadata.row_group(group), leaves)
        near = [box for box in boxes or () if not extent or box.touches(extent)]
        if near or not boxes:
            groups[group] = near
    return groups


def read_group(
    file: pq.ParquetFile, group: int, schema: pa.Schema, boxes: Sequence[Box] | None = None
) -> Iterator[pa.Table]:
    """Only the columns and fields of `schema` are fetched."""
    columns = [column.path for column in file.schema if _is_wanted(column.path, schema)]
    for batch in file.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False):
        table = _conformed(batch, schema)
        yield table.filter(_within(table["bbox"], boxes)) if boxes else table


def box_of(bbox: Mapping[str, float]) -> Box:
    return Box(*(bbox[edge] for edge in _EDGES))


def _is_wanted(leaf: str, schema: pa.Schema) -> bool:
    kind = pa.struct(schema)
    for step in leaf.split("."):
        if pa.types.is_map(kind):
            return True
        if pa.types.is_list(kind):
            kind = kind.value_type
        # The levels that Parquet puts between a list and its items.
        if step in ("list", "element", "item", "array", "bag", "array_element"):
            continue
        if not pa.types.is_struct(kind) or kind.get_field_index(step) < 0:
            return False
        kind = kind.field(step).type
    return True


def _extent(group: pq.RowGroupMetaData, leaves: list[str]) -> Box | None:
    edges = []
    for edge in _EDGES:
        if f"bbox.{edge}" not in leaves:
            return None
        statistics = group.column(leaves.index(f"bbox.{edge}")).statistics
        if statistics is None or not statistics.has_min_max:
            return None
        edges.append(float(statistics.min if edge.endswith("min") else statistics.max))
    return Box(*edges)


def _conformed(batch: pa.RecordBatch, schema: pa.Schema) -> pa.Table:
    columns = [
        batch[field.name].cast(field.type)
        if field.name in batch.schema.names
        else pa.nulls(batch.num_rows, field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)


def _within(bbox: pa.ChunkedArray, boxes: Sequence[Box]) -> pa.ChunkedArray:
    west, south, east, north = (pc.struct_field(bbox, edge) for edge in _EDGES)
    touching = (
        pc.and_(
            pc.and_(pc.less_equal(west, box.east), pc.greater_equal(east, box.west)),
            pc.and_(pc.less_equal(south, box.north), pc.greater_equal(north, box.south)),
        )
        for box in boxes
    )
    return reduce(pc.or_, touching).fill_null(True)
