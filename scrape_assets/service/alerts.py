"""What a user can do about alerts."""

from scrape_assets.core.choices import Level
from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.operations.alerts.reporting import alert_targets
from scrape_assets.operations.alerts.rules import Alert
from scrape_assets.service.store import Store


def dismiss_alert(store: Store, alert_id: int) -> Alert:
    """Close it. Its cause raises no other until a run has been free of it."""
    if (alert := store.alerts.dismiss(alert_id)) is None:
        raise NotFoundError(f"there is no alert {alert_id}")
    return alert


def report_lost_daemon(store: Store, message: str) -> None:
    """Log it and send it. It is no campaign's alert, so it is not stored or tried again."""
    store.log.write("dagster_stopped", message, level=Level.ERROR)
    for target in alert_targets(store.settings):
        if problem := target.send("scrape-assets: schedules have stopped", message):
            store.log.write("alert_not_sent", f"{target.name} {problem}", level=Level.WARNING)


def send_test_alert(store: Store) -> dict[str, str | None]:
    """Each target, with what went wrong or else None."""
    if not (targets := alert_targets(store.settings)):
        raise InputError("set SCRAPE_ASSETS_ALERT_URLS to one or more apprise URLs first")
    return {
        target.name: target.send("scrape-assets: test", "Alerts will arrive here.")
        for target in targets
    }
