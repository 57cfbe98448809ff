"""Builds a pandera schema from a table's declaration, and separates valid rows from invalid."""

from functools import cache

import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaErrors

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.listing import RejectedRow
from scrape_assets.warehouse.schema import Column, Table

_MISSING = "not_nullable"


class ShapeError(ScrapeAssetsError):
    """A frame lacks a declared column or has one of the wrong type, so no row can be trusted."""


@cache
def pandera_schema(table: Table) -> pa.DataFrameSchema:
    columns = {
        column.name: pa.Column(column.kind.dtype, _checks(column), nullable=not column.required)
        for column in table.columns
    }
    return pa.DataFrameSchema(columns, _key_checks(table), strict=True, name=table.name)


def _checks(column: Column) -> list[pa.Check]:
    checks = []
    if column.pattern:
        checks.append(pa.Check.str_matches(column.pattern, error="is not in its format"))
    if column.choices:
        choices = [str(choice) for choice in column.choices]
        checks.append(pa.Check.isin(choices, error="is not one of its values"))
    if column.bounds:
        low, high = column.bounds
        checks.append(pa.Check.in_range(low, high, error=f"is outside {low:g} to {high:g}"))
    return checks


def _key_checks(table: Table) -> list[pa.Check]:
    if not table.key:
        return []
    # pandera's own `unique` would set the first of the repeated rows aside too.
    is_first = pl.struct(table.key).is_first_distinct()
    error = f"repeats an earlier row's {' and '.join(table.key)}"
    return [pa.Check(lambda data: data.lazyframe.select(is_first), error=error)]


def split_valid_rows(table: Table, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[RejectedRow]]:
    """The valid rows, and the invalid ones with their reasons."""
    try:
        pandera_schema(table).validate(rows, lazy=True)
    except SchemaErrors as errors:
        failures = errors.failure_cases
    else:
        return rows, []
    if failures["index"].has_nulls():
        raise ShapeError(f"{table.name} has the wrong shape: {_shape_faults(table, rows)}")
    check = pl.col("check").replace(_MISSING, "is missing")
    is_column_check = pl.col("schema_context") == "Column"
    reason = pl.when(is_column_check).then(pl.col("column") + " " + check).otherwise(check)
    bad = failures.group_by("index").agg(reason=reason.unique().sort().str.join("; ")).sort("index")
    rejected = [
        RejectedRow(why, content)
        for why, content in zip(bad["reason"], rows[bad["index"]].to_dicts(), strict=True)
    ]
    return rows.filter(~pl.int_range(pl.len()).is_in(bad["index"].to_list())), rejected


def _shape_faults(table: Table, rows: pl.DataFrame) -> str:
    return "; ".join(
        f"{name} is {rows.schema.get(name, 'missing')}, declared {table.schema.get(name)}"
        for name in sorted({*table.schema, *rows.schema})
        if rows.schema.get(name) != table.schema.get(name)
    )
