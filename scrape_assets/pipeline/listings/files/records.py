"""Nested records, from JSON or Parquet, as rows of text cells."""

import json
import math
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.limits import past_limit
from scrape_assets.pipeline.listings.files.table import (
    BATCH_CELLS,
    BATCH_CHARS,
    FIRST_BATCH_ROWS,
    HEADER_SEARCH_ROWS,
    Batch,
    Row,
    batches,
    find_header,
    no_header,
    text_column,
    top_rows,
)
from scrape_assets.pipeline.listings.files.vocabulary import header_key

Record = tuple[int, object]
"""The line on which a record starts, and its value."""

# Below the first level, only objects with these names are flattened into columns.
_FLATTENED_KEYS = frozenset({"address", "contact", "coordinates", "geo", "location", "position"})
_WKB_POINTS = {b"\x01\x01\x00\x00\x00": "<2d", b"\x00\x00\x00\x00\x01": ">2d"}


def record_batches(records: Iterable[Record | RejectedRow]) -> Iterator[Batch]:
    """`records` in at least one batch, each with the keys that its own records have."""
    rows: list[dict[str, str]] = []
    lines: list[int] = []
    rejected: list[RejectedRow] = []
    headers: dict[str, str] = {}
    most_rows, chars = FIRST_BATCH_ROWS, 0
    for record in records:
        if isinstance(record, RejectedRow):
            rejected.append(record)
            continue
        line, value = record
        if isinstance(value, str):
            value = {"website": value}
        if not isinstance(value, Mapping):
            rejected.append(RejectedRow("is not an object", {"text": _text(value, line)}, line))
            continue
        row = _cells(_feature(value) if is_feature(value) else value, line)
        if len(row) > limits.COLUMNS:
            raise past_limit("the record", limits.COLUMNS, "columns", line)
        headers |= row
        if size := sum(map(len, row.values())):
            rows.append(row)
            lines.append(line)
            chars += size
        if len(rows) >= most_rows or len(rows) * len(headers) > BATCH_CELLS or chars > BATCH_CHARS:
            yield _batch(headers, rows, lines, rejected)
            rows, lines, rejected, headers, most_rows, chars = [], [], [], {}, BATCH_CELLS, 0
    yield _batch(headers, rows, lines, rejected)


def row_batches(
    records: Iterable[Record | RejectedRow], names: object, overrides: Mapping[str, str]
) -> tuple[Iterator[Batch], int]:
    """Records that are lists of cells, under `names` or else under a header row of their own.

    Also gives how many records that header and its titles take.
    """
    entries = (each if isinstance(each, RejectedRow) else _row(*each) for each in records)
    if isinstance(names, list) and names:
        return batches([_text(name, 1) for name in names], entries), 0
    first = list(islice(entries, HEADER_SEARCH_ROWS))
    # By position, since a whole document may be on one line.
    top = top_rows((at, each[1]) for at, each in enumerate(first, 1) if isinstance(each, tuple))
    header = find_header(top, overrides)
    if header is None:
        raise no_header(top)
    return batches(header.cells, chain(first[header.line :], entries)), header.line


def is_row(value: object) -> bool:
    """Whether a JSON value is sure to be a row, and not skipped for being empty."""
    if isinstance(value, dict):
        is_wrapped = "type" in value and is_feature(value)
        own = value.get("properties") if is_wrapped else value
        # Nearly every record has some text, which spares flattening it.
        for cell in own.values() if isinstance(own, dict) else ():
            if cell and isinstance(cell, str):
                return True
        return any(_cells(_feature(value) if is_wrapped else value, 0).values())
    if isinstance(value, list):
        # One that starts with a list or an object is a page of records.
        is_page = bool(value) and isinstance(value[0], list | dict)
        return not is_page and any(_text(cell, 0).strip() for cell in value)
    return bool(_text(value, 0).strip())


def _row(line: int, value: object) -> Row:
    return line, [_text(cell, line) for cell in (value if isinstance(value, list) else [value])]


def with_json_expanded(batch: Batch, name: str) -> Batch:
    """`batch` with the JSON objects in one column flattened, as they are in a JSON file."""
    header = next((each for each in batch.columns if header_key(each) == header_key(name)), None)
    if header is None:
        return batch
    rows = []
    for line, cell in zip(batch.lines, batch.columns[header], strict=True):
        try:
            value = json.loads(cell or "null")
        except (ValueError, RecursionError):
            value = cell
        rows.append(_cells({name: value}, line))
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if len(keys) > limits.COLUMNS:
        raise past_limit(f"the column {header!r}", limits.COLUMNS, "keys")
    others = {each: cells for each, cells in batch.columns.items() if each != header}
    return Batch(others | _batch(keys, rows, batch.lines, []).columns, batch.lines, batch.rejected)


def _batch(
    headers: Iterable[str],
    rows: list[dict[str, str]],
    lines: list[int],
    rejected: list[RejectedRow],
) -> Batch:
    columns = {
        header.encode(errors="replace").decode(): text_column([r.get(header) for r in rows], lines)
        for header in headers
    }
    return Batch(columns, lines, rejected)


def _cells(record: Mapping[str, object], line: int, prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[prefix + key] = value
        elif isinstance(value, Mapping) and key == "geometry" and "coordinates" in value:
            cells = _cells(_centre(value), line) | cells
        elif isinstance(value, Mapping) and (not prefix or key in _FLATTENED_KEYS):
            if prefix.count("/") >= limits.NESTING:
                raise past_limit("nesting", limits.NESTING, "levels", line)
            cells |= _cells(value, line, f"{prefix}{key}/")
        elif isinstance(value, bytes):
            if len(value) == 21 and (layout := _WKB_POINTS.get(value[:5])):
                point = {"coordinates": list(struct.unpack(layout, value[5:]))}
                cells = _cells(_centre(point), line) | cells
        else:
            cells[prefix + key] = _text(value, line)
    return cells


def _text(value: object, line: int) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if not isinstance(value, list | tuple | Mapping):
        return str(value)
    depth = _depth(value)
    if depth > limits.NESTING:
        raise past_limit("nesting", limits.NESTING, "levels", line)
    if depth == 1 and not isinstance(value, Mapping):
        return "; ".join(filter(None, (_text(item, line) for item in value)))
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while level := [each for each in level if isinstance(each, list | tuple | dict)]:
        depth += 1
        level = [
            item for each in level for item in (each.values() if isinstance(each, dict) else each)
        ]
    return depth


def is_feature(value: object) -> bool:
    if not isinstance(value, Mapping):
        return False
    return value.get("type") == "Feature" or value.keys() >= {"type", "properties", "geometry"}


def _feature(feature: Mapping[str, object]) -> dict[str, object]:
    """A GeoJSON feature's properties, with its id and its place."""
    properties, geometry = feature.get("properties"), feature.get("geometry")
    record = {"id": feature["id"]} if "id" in feature else {}
    record |= properties if isinstance(properties, Mapping) else {}
    return record | (_centre(geometry) if isinstance(geometry, Mapping) else {})


def _centre(geometry: Mapping[str, object]) -> dict[str, object]:
    """A point's position, or the middle of a shape's bounds."""
    points, pending = [], [geometry.get("coordinates")]
    while pending:
        part = pending.pop()
        if isinstance(part, list) and len(part) > 1 and all(map(_is_degrees, part[:2])):
            points.append([float(each) for each in part[:2]])
        elif isinstance(part, list):
            pending += part
    if not points:
        return {}
    east, north = ([point[axis] for point in points] for axis in (0, 1))
    return {"latitude": (min(north) + max(north)) / 2, "longitude": (min(east) + max(east)) / 2}


def _is_degrees(value: object) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch(r"-?[0-9]{1,9}(?:\.[0-9]+)?", value))
    return isinstance(value, int | float) and abs(value) < 1e9
