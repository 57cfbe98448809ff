"""A catalogue's items as the rows of an export, with a typed column for each field."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from scrape_assets.core.campaign.exports import Selection
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.exports.sheet import Sheet, known_fields, printable
from scrape_assets.pipeline.recipes.rules import FieldType

_BATCH_ROWS = 500
_APPLICABLE = {"fields", "limit", "formats"}
_TYPES: dict[str, tuple[type, pl.DataType]] = {
    FieldType.INTEGER: (int, pl.Int64()),
    FieldType.NUMBER: (float, pl.Float64()),
    FieldType.PRICE: (float, pl.Float64()),
    FieldType.BOOLEAN: (bool, pl.Boolean()),
}


def check_selection(selection: Selection) -> None:
    if given := sorted(selection.model_dump(exclude_defaults=True).keys() - _APPLICABLE):
        raise InputError(f"{given[0]} is for leads: a catalogue takes only fields and limit")


def catalogue_sheet(
    items: pl.DataFrame, fields: pl.DataFrame, selection: Selection, *, is_one_line: bool = False
) -> Sheet:
    """`fields` are rows of catalog_fields. Texts keep their line breaks, unless `is_one_line`."""
    check_selection(selection)
    kinds = {name: (kind, many) for name, kind, many in fields["name", "type", "many"].iter_rows()}
    available = ["item_id", *kinds, "url", "fetched_at"]
    headers = known_fields(selection.fields, available) if selection.fields else available
    items = items.head(selection.limit) if selection.limit else items

    def batches() -> Iterator[pl.DataFrame]:
        for offset in range(0, max(items.height, 1), _BATCH_ROWS):
            rows = items.slice(offset, _BATCH_ROWS)
            data = [json.loads(text) for text in rows["data"]]
            frame = pl.DataFrame(
                _column(name, [each.get(name) for each in data], *kinds[name])
                if name in kinds
                else rows[name]
                for name in headers
            )
            yield printable(frame) if is_one_line else frame

    nested = tuple(name for name in headers if name in kinds and kinds[name][0] == FieldType.JSON)
    return Sheet(headers, items.height, batches, json_columns=nested)


def _column(name: str, values: list[Any], kind: str, many: bool) -> pl.Series:
    if kind == FieldType.JSON:
        texts = [None if each is None else json.dumps(each, ensure_ascii=False) for each in values]
        return pl.Series(name, texts, pl.String)
    python_type, dtype = _TYPES.get(kind, (str, pl.String()))

    def fitted(value: Any) -> Any:
        """An item read by an earlier version of the recipe may have another type."""
        if type(value) is python_type or value is None:
            return value
        if python_type is str:
            return json.dumps(value, ensure_ascii=False)
        return float(value) if python_type is float and type(value) is int else None

    if not many:
        return pl.Series(name, [fitted(each) for each in values], dtype)
    lists = (each if isinstance(each, list) else [] if each is None else [each] for each in values)
    return pl.Series(name, [[fitted(item) for item in each] for each in lists], pl.List(dtype))
