"""`scrape-assets reviews`."""

from typing import Annotated

import typer

from scrape_assets.cli.campaign import Slug
from scrape_assets.cli.output import say, show_table
from scrape_assets.cli.store import open_store

app = typer.Typer(no_args_is_help=True, help="Decide on leads that may be duplicates.")

_Id = Annotated[str, typer.Argument(help="A lead's id, or the id of one of its listings.")]


@app.command("list")
def list_reviews(slug: Slug) -> None:
    """Show the pairs that await a decision, best leads first."""
    from scrape_assets.service.reviews import pending_reviews

    store = open_store()
    store.campaigns.require(slug)
    pairs = pending_reviews(store.warehouse, slug).select(
        "lead_id", "name", "address", "other_lead_id", "other_name", "other_address", "reason"
    )
    show_table(pairs.columns, pairs.iter_rows())


@app.command()
def merge(slug: Slug, first: _Id, second: _Id) -> None:
    """Say that two leads are one business."""
    from scrape_assets.service.reviews import decide

    _confirm("They are one lead", is_shown=decide(open_store(), slug, "merge", first, second))


@app.command()
def split(slug: Slug, first: _Id, second: _Id) -> None:
    """Say that two leads or listings are different businesses."""
    from scrape_assets.service.reviews import decide

    _confirm("They are kept apart", is_shown=decide(open_store(), slug, "split", first, second))


@app.command()
def decisions(slug: Slug) -> None:
    """Show your merges and splits, newest first."""
    from scrape_assets.service.reviews import list_decisions

    rows = [
        (
            each.decision_id,
            each.decision,
            "; ".join(each.names),
            " ".join(each.lead_ids),
            each.decided_at,
        )
        for each in list_decisions(open_store(), slug)
    ]
    show_table(("decision_id", "decision", "names", "lead_ids", "decided_at"), rows)


@app.command()
def undo(slug: Slug, decision_id: Annotated[str, typer.Argument(metavar="DECISION_ID")]) -> None:
    """Take a decision back."""
    from scrape_assets.service.reviews import undo_decision

    _confirm("The decision is undone", is_shown=undo_decision(open_store(), slug, decision_id))


def _confirm(outcome: str, *, is_shown: bool) -> None:
    say(f"{outcome}." if is_shown else f"{outcome}, as soon as the campaign's run has ended.")
