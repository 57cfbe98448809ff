"""Parquet files other than Overture's."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.length import too_long
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit
from scrape_assets.pipeline.listings.files.records import Record
from scrape_assets.pipeline.listings.files.table import FIRST_BATCH_ROWS


def column_names(path: Path) -> list[str]:
    with path.open("rb") as file:
        try:
            return list(pq.read_schema(file).names)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise _damaged(error) from None


def read_records(file: BinaryIO) -> Iterator[Record]:
    """Each row with its number, which stands for its line."""
    try:
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        if parquet.metadata.num_rows > limits.ROWS:
            raise too_long()
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limits.FILE_BYTES:
            raise past_limit("its unpacked size", limits.FILE_BYTES // limits.GIB, "GiB")
        batches = parquet.iter_batches(FIRST_BATCH_ROWS)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), start=1)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise _damaged(error) from None


def _damaged(error: Exception) -> UnreadableError:
    return UnreadableError(f"is a damaged Parquet file ({str(error).strip()[:200]})")
