"""The log: JSON lines that every process appends to, in a few files of bounded size.

The standard library's rotating handler loses lines when several processes share its file.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice, pairwise
from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr, ValidationError

from scrape_assets.core.choices import MAX_LOG_LINES, Level
from scrape_assets.core.errors import StoreError
from scrape_assets.core.files import is_held, move
from scrape_assets.core.home import Home
from scrape_assets.core.models import Record
from scrape_assets.core.settings import Settings
from scrape_assets.operations.token import stored_token

HIDDEN = "[hidden]"
MAX_MESSAGE_CHARS = 4000
MAX_SEARCH_CHARS = 200

_CREDENTIALS = re.compile(r"(?<=://)[^\s/]+(?=@)")
_QUERY = re.compile(r"(://[^\s?]*+\?)\S+")
_EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]++@[\w-]++(?:\.[\w-]++)++")
_PHONE = re.compile(r"\+\d(?:[ ().-]{0,2}\d){6,16}")
# Digits in groups, or in one run that is quoted as a cell or starts with a trunk prefix.
_NATIONAL_PHONE = re.compile(
    r"(?<![\w./-])(?<!\d[,:])(?:(?:\d ?)?\(\d{2,5}\) ?\d{2,8}(?:[ .-]\d{2,8}){0,3}"
    r"|\d{1,5}(?:[ /-]\d{2,8}){1,5}|\d{2,4}(?:\.\d{2,4}){2,4}|0\d{8,11}|(?<=['\"])\d{8,12})"
    r"(?![\w/-]|[.,:]\d)"
)
_NOT_A_PHONE = re.compile(
    r"(?:19|20)\d\d(?:[./-]\d\d){2}\b.*|(?:\d\d?[./-]){2}(?:19|20)\d\d\b.*"
    r"|[1-9]\d{0,3}[/-]\d+|\d{5}-\d{4}|(?:\d{1,3}\.){3}\d{1,3}"
)
_FEWEST_DIGITS = 8


class LogLine(Record):
    at: datetime
    level: Level
    event: str
    """What kind of line it is, such as `run_started`."""
    campaign: str | None
    run_id: str | None
    message: str


class LogSearch(Record):
    q: Annotated[str, Field(max_length=MAX_SEARCH_CHARS)] = ""
    """Words that the message or the event must all hold, in any case."""
    campaign: str | None = None
    run_id: str | None = None
    level: Level = Level.INFO
    """The least serious level to show."""
    limit: Annotated[int, Field(ge=1, le=MAX_LOG_LINES)] = 200

    def finds(self, line: LogLine) -> bool:
        levels, text = list(Level), f"{line.event} {line.message}".casefold()
        return (
            self.campaign in (None, line.campaign)
            and self.run_id in (None, line.run_id)
            and levels.index(line.level) >= levels.index(self.level)
            and all(word in text for word in self.q.casefold().split())
        )


def without_credentials(text: str) -> str:
    """`text` without the user, password and query of any URL in it."""
    return _QUERY.sub(rf"\1{HIDDEN}", _CREDENTIALS.sub(HIDDEN, text))


def masked(text: str, secrets: Iterable[str]) -> str:
    """`text` as it may be logged or sent away: short, with no secret and no contact."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    text = without_credentials(text[: 2 * MAX_MESSAGE_CHARS].encode(errors="replace").decode())
    text = _PHONE.sub(HIDDEN, _EMAIL.sub(HIDDEN, text))
    return _NATIONAL_PHONE.sub(_hidden_if_phone, text)[:MAX_MESSAGE_CHARS]


def _hidden_if_phone(found: re.Match[str]) -> str:
    """Dates, ranges, postcodes and IP addresses are groups of digits too."""
    is_long = sum(map(str.isdigit, found[0])) >= _FEWEST_DIGITS
    return HIDDEN if is_long and not _NOT_A_PHONE.fullmatch(found[0]) else found[0]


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
    # Stopping halfway, at each new line, would push every older file out.
    if any(map(is_held, files)):
        return
    for older, newer in pairwise(reversed(files)):
        if newer.exists():
            move(newer, older)
