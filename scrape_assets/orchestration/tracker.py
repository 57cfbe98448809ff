"""Reports a run's progress to the run store, and stops the run when the user asks."""

import _thread
import signal
import threading
import time
from collections import deque

from scrape_assets.core.errors import StoreError
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.operations.runs import RunStore

_TICK_SECONDS = 0.5
_RATE_WINDOW_TICKS = 40


class Tracker(Heartbeat):
    """Stages only set a counter; a thread does the writing, so progress costs them nothing."""

    def __init__(self, runs: RunStore, run_id: str) -> None:
        # A full disk is for the stage to report; losing a progress line must not hide that.
        super().__init__(self._watch, _TICK_SECONDS, StoreError)
        self._runs, self._run_id = runs, run_id
        self.stage = ""
        self._counts: tuple[int, int | None] = (0, None)
        self._samples: deque[tuple[float, int]] = deque(maxlen=_RATE_WINDOW_TICKS)
        self.is_interrupted = False

    def begin_stage(self, stage: str) -> None:
        if stage == self.stage:
            return
        self.stage, self._counts = stage, (0, None)
        self._samples = deque(maxlen=_RATE_WINDOW_TICKS)
        self._report()

    def advance(self, done: int, total: int | None) -> None:
        self._counts = (done, total)

    def _watch(self) -> None:
        self._report()
        record = self._runs.get(self._run_id)
        if record and record.stop_as and not self.is_interrupted:
            self.is_interrupted = True
            _interrupt_main_thread()

    def _report(self) -> None:
        (done, total), samples, now = self._counts, self._samples, time.monotonic()
        # The first count may be work that an earlier run did, so the rate starts from it.
        if done or total:
            samples.append((now, done))
        since, before = samples[0] if samples else (now, done)
        rate = (done - before) / (now - since) if done > before and now > since else None
        self._runs.advance(self._run_id, self.stage, done, total, rate)


def _interrupt_main_thread() -> None:
    main = threading.main_thread().ident
    if main is not None and hasattr(signal, "pthread_kill"):
        # A real signal also wakes a thread that is waiting in a system call.
        signal.pthread_kill(main, signal.SIGINT)
    else:
        _thread.interrupt_main()
