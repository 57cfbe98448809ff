"""`scrape-assets logs`."""

from typing import Annotated

import typer

from scrape_assets.cli.output import say
from scrape_assets.operations.log_lines import MAX_LINES, MAX_SEARCH_CHARS, Level, LogSearch
from scrape_assets.service.store import Store


def logs(
    words: Annotated[list[str] | None, typer.Argument(help="What a line must hold.")] = None,
    campaign: Annotated[str | None, typer.Option(metavar="SLUG", help="Only its lines.")] = None,
    run: Annotated[str | None, typer.Option(metavar="ID", help="Only this run's lines.")] = None,
    level: Annotated[Level, typer.Option(help="The least serious to show.")] = Level.INFO,
    limit: Annotated[int, typer.Option(min=1, max=MAX_LINES, help="How many at most.")] = 200,
    as_json: Annotated[bool, typer.Option("--json", help="Print an object a line.")] = False,
) -> None:
    """Search the log, and show the latest lines that match. Times are UTC."""
    text = " ".join(words or ())[:MAX_SEARCH_CHARS]
    search = LogSearch(q=text, campaign=campaign, run_id=run, level=level, limit=limit)
    for line in reversed(Store().log.search(search)):
        where = f"{line.campaign or '-'} {line.run_id or '-'}"
        plain = f"{line.at:%Y-%m-%d %H:%M:%S} {line.level:7} {where} {line.event}: {line.message}"
        say(line.model_dump_json() if as_json else plain)
