"""Backing the data folder up, and restoring it."""

from pathlib import Path

from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.backup import Backup, restore_backup, write_backup
from scrape_assets.service.store import Store


def back_up(store: Store, path: Path) -> Backup:
    backup = write_backup(store.home, path.expanduser())
    # Like an export, it takes contacts to where `forget` cannot reach.
    with store.warehouse.transaction() as session:
        session.audit(None, "backup", files=backup.file_count)
    return backup


def restore(settings: Settings, path: Path) -> Backup:
    backup = restore_backup(path.expanduser(), Home(settings.home))
    store = Store(settings)
    store.runs.mark_dead_runs()
    with store.warehouse.transaction() as session:
        session.audit(None, "restore", made_at=backup.made_at)
    return backup
