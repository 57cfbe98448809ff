"""Files that users have sent through the API, each at uploads/ID/NAME."""

import re
import shutil
import time
from collections.abc import Collection
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from anyascii import anyascii

from scrape_assets.core.errors import StoreError
from scrape_assets.core.files import DEVICE_NAME
from scrape_assets.core.home import Home

_KEEP_UNUSED_SECONDS = 24 * 3600


class Uploads:
    def __init__(self, home: Home) -> None:
        # Resolved, as a campaign file's paths are when it is read.
        self._folder = home.folder("uploads").resolve()

    def add(self, filename: str, content: BinaryIO, upload_id: str | None = None) -> Path:
        path = self._folder / (upload_id or uuid4().hex) / _plain_name(filename)
        try:
            path.parent.mkdir(exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
        except OSError as error:
            self.remove(path)
            raise StoreError(f"cannot store the upload: {error.strerror}") from error
        return path

    def paths(self) -> set[Path]:
        return set(self._folder.glob("*/*"))

    def remove(self, path: Path) -> None:
        if path.parent.parent == self._folder:
            shutil.rmtree(path.parent, ignore_errors=True)

    def remove_old(self, *, keep: Collection[Path]) -> None:
        for path in self.paths() - set(keep):
            if path.stat().st_mtime < time.time() - _KEEP_UNUSED_SECONDS:
                self.remove(path)


def _plain_name(filename: str) -> str:
    name = anyascii(re.split(r"[/\\]", filename)[-1])
    name = re.sub(r"[^\w.-]+", "-", name)[-100:].strip(".-") or "upload"
    return f"upload-{name}" if DEVICE_NAME.fullmatch(name) else name
