"""The outcome of one check."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Runs work, but less well than they could."""
    BROKEN = "broken"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    health: Health
    detail: str
    remedy: str | None = None

    @classmethod
    def ok(cls, subject: str, detail: str) -> Self:
        return cls(subject, Health.OK, detail)

    @classmethod
    def warning(cls, subject: str, detail: str, remedy: str) -> Self:
        return cls(subject, Health.WARNING, detail, remedy)

    @classmethod
    def broken(cls, subject: str, detail: str, remedy: str) -> Self:
        return cls(subject, Health.BROKEN, detail, remedy)
