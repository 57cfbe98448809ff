"""Expected failures. Each message names its cause and is shown without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class ScrapeAssetsError(Exception):
    """The work could not be done (exit status 1)."""


class InputError(ScrapeAssetsError):
    """A file, option or setting is wrong, and the user can mend it (exit status 2)."""

    key: str | None = None
    """The key of a campaign's source that is at fault, where that is known."""


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Mark an InputError with its key, so that a form can show it beside the field."""
    try:
        yield
    except InputError as error:
        error.key = key
        raise


@contextmanager
def os_errors(kind: type[ScrapeAssetsError], failure: str) -> Iterator[None]:
    """Turn an OSError into a `kind`, whose message is `failure` and the system's reason."""
    try:
        yield
    except OSError as error:
        raise kind(f"{failure}: {error.strerror or error}") from error


class NotFoundError(InputError):
    """The named campaign, lead or export does not exist."""


class FieldError(InputError):
    """Fields of a campaign or a request are wrong: each is given with its problem."""

    def __init__(self, *fields: tuple[str, str]) -> None:
        super().__init__(*fields)
        self.fields = fields

    def __str__(self) -> str:
        return "; ".join(f"{name}: {problem}" if name else problem for name, problem in self.fields)


class ConflictError(InputError):
    """The request does not fit the present state, such as resuming what is not paused."""


class AbortError(ScrapeAssetsError):
    """Going on would store wrong results, and an immediate retry would not help."""


class BusyError(ScrapeAssetsError):
    """The campaign is running."""


class StoreError(ScrapeAssetsError):
    """The data folder cannot be read or written."""


class FullDiskError(AbortError, StoreError):
    """A store cannot be written, so the run must stop."""


class CopyHeldError(StoreError):
    """Windows will not let the published copy be replaced until a program closes it."""


class ClusterError(StoreError):
    """The cluster's Redis or bucket cannot be used just now."""
