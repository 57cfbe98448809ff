"""`scrape-assets changes` and `correct`."""

from typing import Annotated

import typer

from scrape_assets.cli.campaign import Slug
from scrape_assets.cli.output import say, show_table, warn
from scrape_assets.cli.store import open_store
from scrape_assets.core.choices import CORRECTABLE, Change
from scrape_assets.core.errors import InputError


def changes(
    slug: Slug,
    change: Annotated[Change | None, typer.Option(help="List only these.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="List this many leads of each kind.")] = 50,
) -> None:
    """Show what the last run changed."""
    from scrape_assets.service.changes import changed_leads, latest_changes
    from scrape_assets.service.outdated import published_outdated

    store = open_store()
    latest = latest_changes(store, slug)
    if latest.built_at is None:
        raise InputError(f"{slug} has no leads yet: run it first")
    say(f"{latest.summary.capitalize()} in the run of {latest.built_at:%Y-%m-%d %H:%M} UTC.")
    for outdated in published_outdated(store, slug).values():
        warn(outdated.message)
    rows = changed_leads(store, slug, change)
    shown = rows.group_by("change", maintain_order=True).head(limit)
    if shown.height:
        say()
        show_table(shown.columns, shown.iter_rows())
    if more := rows.height - shown.height:
        say(f"and {more:,} more: raise --limit, or export them with --change")


def correct(
    slug: Slug,
    lead_id: Annotated[str, typer.Argument(metavar="LEAD_ID")],
    values: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FIELD=VALUE...",
            help=f"Fields: {', '.join(CORRECTABLE)}. An empty value makes a blank.",
        ),
    ] = None,
    undo: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="Leave it to the rules again.")
    ] = None,
) -> None:
    """Give a lead's fields your own values, which last, and show its corrections."""
    from scrape_assets.service import corrections

    if malformed := [text for text in values or () if "=" not in text]:
        raise InputError(f"a correction is FIELD=VALUE, not {malformed[0]!r}")
    warehouse, given = open_store().warehouse, dict(text.split("=", 1) for text in values or ())
    if given:
        corrections.correct_lead(warehouse, slug, lead_id, given)
    if undo:
        corrections.undo_corrections(warehouse, slug, lead_id, undo)
    rows = corrections.list_corrections(warehouse, slug, lead_id)
    if rows.is_empty():
        say(f"{lead_id} has no corrections.")
    else:
        show_table(rows.columns, rows.iter_rows())
    if "website" in (*given, *(undo or ())):
        say("The next run reads the lead's site.")
