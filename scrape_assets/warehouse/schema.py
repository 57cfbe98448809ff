"""How a table is declared. Its DDL, frame type, pandera schema and docs all derive from this."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from functools import cached_property

import polars as pl

EMAIL_PATTERN = r"^[^\s@A-Z]+@[^\s@A-Z]+$"
E164_PATTERN = r"^\+[1-9][0-9]{4,16}$"
URL_PATTERN = r"^https?://\S+$"


class Kind(Enum):
    """A column's DuckDB type."""

    TEXT = "VARCHAR"
    TEXTS = "VARCHAR[]"
    JSON = "JSON"
    INTEGER = "BIGINT"
    INTEGERS = "BIGINT[]"
    NUMBER = "DOUBLE"
    FLAG = "BOOLEAN"
    # UTC without a zone: DuckDB's Python client needs pytz to read a zoned time.
    TIME = "TIMESTAMP"

    @property
    def dtype(self) -> pl.DataType:
        return _DTYPES[self]


_DTYPES: dict[Kind, pl.DataType] = {
    Kind.TEXT: pl.String(),
    Kind.TEXTS: pl.List(pl.String),
    Kind.JSON: pl.String(),
    Kind.INTEGER: pl.Int64(),
    Kind.INTEGERS: pl.List(pl.Int64),
    Kind.NUMBER: pl.Float64(),
    Kind.FLAG: pl.Boolean(),
    Kind.TIME: pl.Datetime("us", "UTC"),
}


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    doc: str
    _: KW_ONLY
    required: bool = False
    pattern: str | None = None
    choices: tuple[str, ...] | None = None
    bounds: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """A warehouse table. Each also has a `campaign` column, which frames leave out."""

    name: str
    grain: str
    """What one row stands for."""
    columns: tuple[Column, ...]
    _: KW_ONLY
    key: tuple[str, ...] = ()
    """Columns that are unique within a campaign."""
    appends: bool = False
    """Whether a run adds to the campaign's rows instead of replacing them."""
    view: str | None = None
    """The query behind it, if it is a view. Users' DuckDB 1.1 clients must be able to run it."""

    @cached_property
    def schema(self) -> pl.Schema:
        return pl.Schema({column.name: column.kind.dtype for column in self.columns})

    @property
    def ddl(self) -> str:
        if self.view:
            return f"CREATE OR REPLACE VIEW {self.name} AS {self.view}"
        columns = ", ".join(f'"{column.name}" {column.kind.value}' for column in self.columns)
        return f"CREATE TABLE {self.name} (campaign VARCHAR, {columns})"

    def frame(self, rows: Iterable[Mapping[str, object]] = ()) -> pl.DataFrame:
        """A frame of this table's type. Columns that a row leaves out are null."""
        return pl.DataFrame(list(rows), schema=self.schema, orient="row")
