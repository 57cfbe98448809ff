"""A line of the log, and what is kept out of it."""

import re
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from scrape_assets.core.record import Record

HIDDEN = "[hidden]"
MAX_MESSAGE_CHARS = 4000
MAX_SEARCH_CHARS = 200
MAX_LINES = 5000

_CREDENTIALS = re.compile(r"(?<=://)[^\s/]+(?=@)")
_QUERY = re.compile(r"(://[^\s?]*+\?)\S+")
_EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]++@[\w-]++(?:\.[\w-]++)++")
_PHONE = re.compile(r"\+\d(?:[ ().-]{0,2}\d){6,16}")


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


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
    limit: Annotated[int, Field(ge=1, le=MAX_LINES)] = 200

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
    return _PHONE.sub(HIDDEN, _EMAIL.sub(HIDDEN, text))[:MAX_MESSAGE_CHARS]
