"""The outcome of one check."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Runs work, but less well than they could."""
    BROKEN = "broken"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    health: Severity
    detail: str
    remedy: str | None = None

    @classmethod
    def ok(cls, subject: str, detail: str) -> Self:
        return cls(subject, Severity.OK, detail)

    @classmethod
    def warning(cls, subject: str, detail: str, remedy: str) -> Self:
        return cls(subject, Severity.WARNING, detail, remedy)

    @classmethod
    def broken(cls, subject: str, detail: str, remedy: str) -> Self:
        return cls(subject, Severity.BROKEN, detail, remedy)
