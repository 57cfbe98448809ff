"""A disk cache of the search services' replies."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrape_assets.core.errors import StoreError, os_errors
from scrape_assets.core.files import replacing

_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Cache:
    folder: Path
    fresh_since: float
    """Files written before this time are fetched again."""

    def is_fresh(self, path: Path) -> bool:
        try:
            return path.stat().st_mtime >= self.fresh_since
        except FileNotFoundError:
            return False

    def get(self, request: object) -> Any:
        """The stored reply, or None."""
        path = self._path(request)
        with suppress(OSError, ValueError, KeyError, TypeError):
            if self.is_fresh(path):
                stored = json.loads(path.read_bytes())
                return stored["reply"] if stored["version"] == _FORMAT_VERSION else None
        return None

    def put(self, request: object, reply: object) -> None:
        with (
            os_errors(StoreError, f"cannot write to {self.folder}"),
            replacing(self._path(request), concurrent=True) as draft,
        ):
            draft.write_text(json.dumps({"version": _FORMAT_VERSION, "reply": reply}))

    def _path(self, request: object) -> Path:
        return self.folder / f"{digest(request)}.json"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def drop_older_than(seconds: float, folder: Path) -> None:
    for path in folder.glob("*"):
        # Another run may have deleted it, or on Windows be reading it.
        with suppress(FileNotFoundError, PermissionError):
            if path.stat().st_mtime < time.time() - seconds:
                path.unlink()
