"""Sends a heartbeat, or repeats any other task, from a background thread."""

import threading
from collections.abc import Callable
from typing import Self

from scrape_assets.core.errors import ScrapeAssetsError


class Heartbeat:
    """Calls `task` at intervals while its block lasts. A `tolerated` error skips one call."""

    def __init__(
        self,
        task: Callable[[], None],
        seconds: float,
        tolerated: type[ScrapeAssetsError] | tuple[()] = (),
    ) -> None:
        self.stopping = threading.Event()
        self._task, self._seconds, self._tolerated = task, seconds, tolerated
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._repeat, name="heartbeat", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        self._thread.join()

    def check(self) -> None:
        """Raise the error that stopped the heartbeat, if there was one."""
        if self._error:
            raise self._error

    def _repeat(self) -> None:
        while not (self._error or self.stopping.wait(self._seconds)):
            try:
                self._task()
            except self._tolerated:
                continue
            except Exception as error:
                self._error = error
                if not isinstance(error, ScrapeAssetsError):
                    raise
