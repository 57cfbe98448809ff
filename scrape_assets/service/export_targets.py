"""The file that an export goes to: refusing a wrong one, and keeping the batch that it holds."""

import os
from itertools import count
from pathlib import Path

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.core.files import move
from scrape_assets.core.home import Home
from scrape_assets.pipeline.exports.files import attribution_path, format_of, run_file
from scrape_assets.service.uploads import refuse_input
from scrape_assets.warehouse.database import Session

_LAST_WRITTEN = """
    SELECT export_id, exported_at, row_count,
        list_has_any(json_keys(options), ['new_only', 'any_campaign']) AS was_new_only
    FROM lead_exports WHERE path = ? AND run_id IS NULL AND export_id <> ?
    ORDER BY exported_at DESC LIMIT 1
"""


def checked_target(home: Home, path: Path) -> Path:
    file_format = format_of(path)
    try:
        path = path.expanduser().resolve()
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error
    refuse_input(home, path)
    slug = path.stem
    if slug in Campaigns(home).names() and path == run_file(home, slug, file_format).resolve():
        raise InputError(f"each run of {slug} replaces {path}: write to another file")
    return path


def move_batch_aside(
    session: Session, path: Path, export_id: str, *, is_new_only: bool
) -> Path | None:
    """Rename the export at `path` if `export_id` would not hold its leads. Gives the new name."""
    earlier = next(iter(session.query(_LAST_WRITTEN, [str(path), export_id]).to_dicts()), None)
    if not (earlier and earlier["row_count"] and path.exists()):
        return None
    if not (is_new_only or earlier["was_new_only"]):
        return None
    stem = f"{path.stem}.{earlier['exported_at']:%Y-%m-%d-%H%M%S}"
    names = (path.with_stem(f"{stem}-{number}" if number else stem) for number in count())
    aside = next(name for name in names if not name.exists())
    sql = "UPDATE lead_exports SET path = ? WHERE export_id = ?"
    session.execute(sql, [str(aside), earlier["export_id"]])
    move_export(path, aside)
    return aside


def move_export(path: Path, target: Path) -> None:
    move(path, target)
    if attribution_path(path).exists():
        move(attribution_path(path), attribution_path(target))
