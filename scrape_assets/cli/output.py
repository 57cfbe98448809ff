"""Results go to stdout, progress and warnings to stderr. Scraped text is only ever text."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# An escape sequence in a business's name must not reach the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[-\d,.%]*")
_UNLIMITED_WIDTH = 100_000

results = Console(markup=False, emoji=False, highlight=False)
messages = Console(stderr=True, markup=False, emoji=False, highlight=False)


def say(text: str = "") -> None:
    results.print(_CONTROL.sub(" ", text), soft_wrap=True)


def warn(text: str) -> None:
    messages.print(_CONTROL.sub(" ", text), soft_wrap=True)


def show_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], *, title: str | None = None
) -> None:
    """Print a table. Through a pipe nothing is wrapped or cut, so that it can be searched."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(columns))
    for index, column in enumerate(columns):
        numeric = all(_NUMBER.fullmatch(_cell(row[index]).plain) for row in rows)
        table.add_column(_cell(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    if title:
        results.print(f"\n{title}", style="bold")
    (results if results.is_terminal else Console(width=_UNLIMITED_WIDTH)).print(table)


def _cell(value: object) -> Text:
    if isinstance(value, datetime):
        value = value.replace(microsecond=0, tzinfo=None)
    return Text("" if value is None else _CONTROL.sub(" ", str(value)))
