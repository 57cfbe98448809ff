"""The log: JSON lines that every process appends to, in a few files of bounded size.

The standard library's rotating handler loses lines when several processes share its file.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice, pairwise
from pathlib import Path

from pydantic import SecretStr, ValidationError

from scrape_assets.core.errors import StoreError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.operations.log_lines import Level, LogLine, LogSearch, masked
from scrape_assets.operations.token import stored_token

FILE_BYTES = 5_000_000
FILES = 5
_FORMAT = 1


class Log:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._home = settings, Home(settings.home)

    def masked(self, text: str) -> str:
        secrets = [stored_token(self._home)]
        for _, value in self._settings:
            for each in value if isinstance(value, tuple) else [value]:
                if isinstance(each, SecretStr):
                    secrets += each.get_secret_value().split()
        return masked(text, secrets)

    def write(
        self,
        event: str,
        message: str,
        campaign: str | None = None,
        run_id: str | None = None,
        *,
        level: Level = Level.INFO,
    ) -> None:
        """Add a line. A log that cannot be written never stops the work that it tells of."""
        with suppress(OSError, StoreError), self._home.lock("logs"):
            line = {
                "v": _FORMAT,
                "at": datetime.now(UTC).isoformat(),
                "level": level,
                "event": event,
                "campaign": campaign,
                "run_id": run_id,
                "message": self.masked(message),
            }
            files = self._files()
            if files[0].exists() and files[0].stat().st_size >= FILE_BYTES:
                _rotate(files)
            _append(files[0], json.dumps(line, ensure_ascii=False).encode())

    def search(self, search: LogSearch) -> list[LogLine]:
        """The latest lines that match, newest first."""
        return list(islice(filter(search.finds, self._lines()), search.limit))

    def _lines(self) -> Iterator[LogLine]:
        with self._home.lock("logs"):
            contents = [path.read_bytes() for path in self._files() if path.exists()]
        for content in contents:
            for text in reversed(content.splitlines()):
                # A full disk can leave half a line.
                with suppress(ValidationError):
                    yield LogLine.model_validate_json(text)

    def _files(self) -> list[Path]:
        folder = self._home.folder("logs")
        return [folder / "events.jsonl", *(folder / f"events.{n}.jsonl" for n in range(1, FILES))]


def _append(path: Path, line: bytes) -> None:
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        is_torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * is_torn + line + b"\n")


def _rotate(files: list[Path]) -> None:
    for older, newer in pairwise(reversed(files)):
        if newer.exists():
            newer.replace(older)
