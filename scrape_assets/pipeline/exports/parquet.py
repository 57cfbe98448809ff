"""Parquet, which keeps each column's type."""

from itertools import chain
from typing import BinaryIO

from scrape_assets.pipeline.exports.sheet import Sheet


def write_parquet(file: BinaryIO, sheet: Sheet) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (batch.to_arrow().rename_columns(sheet.headers) for batch in sheet.batches())
    first = next(tables)
    with ParquetWriter(file, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)
