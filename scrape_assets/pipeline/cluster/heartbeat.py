"""A chore that is repeated beside the work, however long the work keeps its own thread busy."""

import threading
from collections.abc import Callable
from typing import Self


class Pulse:
    def __init__(self, chore: Callable[[], None], seconds: float) -> None:
        self._chore, self._seconds = chore, seconds
        self._error: Exception | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name="pulse", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def check(self) -> None:
        """Raise the error that ended the chore, if one has."""
        if self._error:
            raise self._error

    def _repeat(self) -> None:
        try:
            while not self._stopping.wait(self._seconds):
                self._chore()
        except Exception as error:
            self._error = error
