"""Dismissing and testing alerts, backing up and restoring, and serving as a cluster's worker."""

from collections.abc import Callable
from pathlib import Path

from scrape_assets.core.choices import Level
from scrape_assets.core.errors import InputError, NotFoundError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, load_settings
from scrape_assets.operations.alerts.reporting import alert_targets
from scrape_assets.operations.alerts.rules import Alert
from scrape_assets.operations.backup import Backup, restore_backup, write_backup
from scrape_assets.operations.encryption import is_encrypted
from scrape_assets.operations.store import Store
from scrape_assets.service.uploads import refuse_input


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


def back_up(store: Store, path: Path, passphrase: str | None) -> Backup:
    refuse_input(store.home, path.expanduser())
    backup = write_backup(store.home, path.expanduser(), passphrase)
    # Like an export, it takes contacts to where `forget` cannot reach.
    with store.warehouse.transaction() as session:
        session.audit(None, "backup", files=backup.file_count, encrypted=bool(passphrase))
    return backup


def restore(settings: Settings, path: Path, ask_passphrase: Callable[[], str]) -> Backup:
    path = path.expanduser()
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    passphrase = ask_passphrase() if is_encrypted(path) else None
    backup = restore_backup(path, Home(settings.home), passphrase)
    store = Store(settings)
    store.runs.mark_dead_runs()
    with store.warehouse.transaction() as session:
        session.audit(None, "restore", made_at=backup.made_at)
    return backup


def serve_as_worker(alive_file: Path | None) -> None:
    settings = load_settings()
    if settings.cluster != "celery":
        raise InputError("a worker needs SCRAPE_ASSETS_CLUSTER=celery: see docs/cluster.md")
    if alive_file and not alive_file.parent.is_dir():
        raise InputError(f"{alive_file.parent} is not a folder")
    from scrape_assets.orchestration.cluster.worker import serve

    serve(settings, alive_file)
