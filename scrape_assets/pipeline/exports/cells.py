"""Values as the cells of a spreadsheet, which has no lists."""

import polars as pl

ISO_TIME = "%Y-%m-%dT%H:%M:%SZ"


def flattened(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        return column.cast(pl.List(pl.String)).list.join("; ").replace("", None)
    return column
