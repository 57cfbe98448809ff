"""`scrape-assets sql`."""

import json
import math
import re
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from scrape_assets.cli.output import show_table, warn
from scrape_assets.cli.store import open_store

if TYPE_CHECKING:
    from scrape_assets.service.query import Answer


_ROWS_A_TABLE = 1000
_LEAD_TABLE = re.compile(r"\b(\w+_leads|lead_people)\b", re.IGNORECASE)


def sql(
    statement: Annotated[str, typer.Argument(metavar="QUERY", help="DuckDB SQL.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print an array of objects.")] = False,
) -> None:
    """Query the published tables, read-only."""
    from scrape_assets.service.outdated import published_outdated
    from scrape_assets.service.query import query

    store = open_store()
    with query(store, statement) as answer:
        (_print_json if as_json else _print_tables)(answer)
    if store.home.publishing_due.exists():
        warn(f"{store.home.published} is out of date: close the program that has it open.")
    if _LEAD_TABLE.search(statement):
        for outdated in published_outdated(store).values():
            warn(outdated.message)


def _print_tables(answer: "Answer") -> None:
    show_table(answer.columns, islice(answer.rows, _ROWS_A_TABLE))
    while rows := list(islice(answer.rows, _ROWS_A_TABLE)):
        show_table(answer.columns, rows)


def _print_json(answer: "Answer") -> None:
    separator = "["
    for row in answer.rows:
        record = _plain(dict(zip(answer.columns, row, strict=True)))
        sys.stdout.write(f"{separator}{json.dumps(record, ensure_ascii=False, default=str)}")
        separator = ",\n "
    sys.stdout.write("[]\n" if separator == "[" else "]\n")


def _plain(value: object) -> object:
    match value:
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case datetime():
            return (value if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()
        case date():
            return value.isoformat()
        case Decimal() | float():
            return float(value) if math.isfinite(value) else None
    return value
