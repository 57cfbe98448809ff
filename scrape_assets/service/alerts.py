"""Dismissing alerts, and sending those that belong to no campaign."""

from scrape_assets.core.choices import Level
from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.operations.alerts.reporting import alert_targets
from scrape_assets.operations.alerts.rules import Alert
from scrape_assets.service.store import Store


def dismiss_alert(store: Store, alert_id: int) -> Alert:
    """Close an alert. Its cause raises no new one until a run has passed without that cause."""
    if (alert := store.alerts.dismiss(alert_id)) is None:
        raise NotFoundError(f"there is no alert {alert_id}")
    return alert


def report_lost_daemon(store: Store, message: str) -> None:
    """Log and send that Dagster has stopped. No campaign owns this, so it is not stored."""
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
