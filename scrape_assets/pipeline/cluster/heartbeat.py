"""Sends a heartbeat from a background thread."""

import threading
from collections.abc import Callable
from typing import Self


class Heartbeat:
    def __init__(self, task: Callable[[], None], seconds: float) -> None:
        self._task, self._seconds = task, seconds
        self._error: Exception | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name="heartbeat", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def check(self) -> None:
        """Raise the error that stopped the heartbeat, if there was one."""
        if self._error:
            raise self._error

    def _repeat(self) -> None:
        try:
            while not self._stopping.wait(self._seconds):
                self._task()
        except Exception as error:
            self._error = error
