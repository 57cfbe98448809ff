"""A user's own SQL over the published tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

import duckdb

from scrape_assets.core.errors import InputError
from scrape_assets.operations.store import Store
from scrape_assets.warehouse.published import read_published

_BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Answer:
    columns: Sequence[str]
    rows: Iterator[tuple[object, ...]]


@contextmanager
def query(store: Store, sql: str) -> Iterator[Answer]:
    """The statement's rows, fetched as they are read."""
    if not sql.strip():
        raise InputError("the query is empty")
    with read_published(store.home) as session:
        try:
            cursor = session.connection.execute(sql)
            columns = [column[0] for column in cursor.description or ()]
            yield Answer(
                columns, chain.from_iterable(iter(lambda: cursor.fetchmany(_BATCH_ROWS), []))
            )
        except duckdb.Error as error:
            raise InputError(str(error)) from None
