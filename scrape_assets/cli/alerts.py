"""`scrape-assets alerts`."""

from typing import Annotated

import typer

from scrape_assets.cli.output import say, show_table
from scrape_assets.cli.store import open_store
from scrape_assets.core.choices import MAX_ALERT_ID
from scrape_assets.core.errors import ScrapeAssetsError

app = typer.Typer(no_args_is_help=True, help="See and dismiss alerts, and try their delivery.")
_SHOWN = 1000


@app.command("list")
def list_alerts(
    campaign: Annotated[str | None, typer.Option(metavar="SLUG", help="Only its alerts.")] = None,
    closed_too: Annotated[
        bool, typer.Option("--all", help="Resolved and dismissed ones too.")
    ] = False,
) -> None:
    """Show the open alerts, newest first. Times are UTC."""
    rows = [
        (
            alert.alert_id,
            alert.raised_at,
            alert.campaign,
            alert.kind,
            "resolved" if alert.resolved_at else "dismissed" if alert.dismissed_at else "open",
            alert.message,
            alert.run_id,
        )
        for alert in open_store().alerts.latest(
            campaign=campaign, only_open=not closed_too, limit=_SHOWN
        )
    ]
    show_table(("id", "raised", "campaign", "kind", "state", "message", "run"), rows)


@app.command()
def dismiss(
    alert_id: Annotated[int, typer.Argument(metavar="ID", min=1, max=MAX_ALERT_ID)],
) -> None:
    """Close an alert. Its cause raises no other until a run has been free of it."""
    from scrape_assets.service.maintenance import dismiss_alert

    say(f"Dismissed: {dismiss_alert(open_store(), alert_id).message}")


@app.command()
def test() -> None:
    """Send a message to each of SCRAPE_ASSETS_ALERT_URLS."""
    from scrape_assets.service.maintenance import send_test_alert

    outcomes = send_test_alert(open_store())
    for target, problem in outcomes.items():
        say(f"{target} {problem or 'took the message'}")
    if any(outcomes.values()):
        raise ScrapeAssetsError("alerts would not reach every URL")
