"""`scrape-assets backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from scrape_assets.cli.output import say, warn
from scrape_assets.service import backups
from scrape_assets.service.store import Store


def backup(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="The .tar.gz to write.")],
) -> None:
    """Copy the data folder into one file. Runs may go on meanwhile."""
    made = backups.back_up(Store(), path)
    for damaged in made.damaged:
        warn(f"Left out {damaged}, which is damaged. See `scrape-assets doctor`.")
    say(f"Backed up {made.file_count:,} files to {path}")


def restore(path: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")]) -> None:
    """Unpack a backup as the data folder, which must be new or empty."""
    store = Store()
    made = backups.restore(store, path)
    say(f"Restored the backup of {made.made_at:%Y-%m-%d %H:%M} UTC to {store.home.root}")
    warn("Repeat any `forget` or `suppress` that came after it.")
