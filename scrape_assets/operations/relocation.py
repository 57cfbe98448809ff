"""Points the paths that a data folder keeps to its own files at the folder's new place."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import yaml

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.campaign.yaml_file import names_a_file, read_mapping
from scrape_assets.core.errors import InputError
from scrape_assets.core.home import Home
from scrape_assets.warehouse.database import Warehouse

_PATH_COLUMNS = (("lead_exports", "path"), ("source_rows", "file"), ("raw_listings", "input"))


def relocate(home: Home, old_roots: Sequence[Path], new_root: Path) -> None:
    """Only a file that `home` has is looked for at the new place."""

    def moved(text: str) -> str:
        names = filter(None, (_below(old, text) for old in old_roots))
        return next((str(new_root / name) for name in names if (home.root / name).exists()), text)

    def with_moved_paths(value: Any, key: object = None) -> Any:
        if isinstance(value, list):
            return [with_moved_paths(item) for item in value]
        if isinstance(value, dict):
            return {name: with_moved_paths(item, name) for name, item in value.items()}
        return moved(value) if names_a_file(key, value) else value

    campaigns = Campaigns(home)
    for path in map(campaigns.path, campaigns.names()):
        # A file that was broken is restored as it was.
        with suppress(InputError):
            fields = read_mapping(path, "campaign", key="sources")
            if (changed := with_moved_paths(fields)) != fields:
                path.write_text(
                    yaml.safe_dump(changed, sort_keys=False, allow_unicode=True), "utf-8"
                )

    with Warehouse(home).transaction() as session:
        for table, column in _PATH_COLUMNS:
            stored = session.query(f"SELECT DISTINCT {column} FROM {table}")  # noqa: S608
            update = f"UPDATE {table} SET {column} = ? WHERE {column} = ?"  # noqa: S608
            for old in stored[column].drop_nulls():
                if (new := moved(old)) != old:
                    session.execute(update, [new, old])


def _below(root: Path, text: str) -> Path | None:
    """`text` relative to `root`, though both may have been written on another system."""
    path = (PureWindowsPath if PureWindowsPath(str(root)).drive else PurePosixPath)(text)
    top = root.as_posix()
    return Path(*path.relative_to(top).parts) if path.is_relative_to(top) else None
