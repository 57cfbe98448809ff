"""Runs a stage's shards in parallel, in processes that cannot outlive the run.

A worker is this module run as a program. It reads its job from standard input, reports on standard
output, and exits the moment that its input closes, as it does however the parent ends.
"""

import gc
import os
import pickle
import subprocess
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any, Literal, TypeVar

from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.imports import without_collection
from scrape_assets.core.processes import start_module, take_input

Shard = TypeVar("Shard")
Result = TypeVar("Result")
Tick = Callable[[int], None]
"""Takes the units finished since the last call. Work calls it often: it raises to stop the work."""
ShardRunner = Callable[[Sequence[Shard], Callable[[int], None]], list[Result]]
"""Runs a stage's shards and reports progress, as `work_shards` does on this machine."""
_Message = tuple[Literal["progress", "result", "error"], Any]

_HEARTBEAT_SECONDS = 0.25
_STOP_SECONDS = 1.5


class WorkerError(Exception):
    """A worker crashed. What it had finished is stored, so another try is worthwhile."""


class _StoppedError(Exception):
    pass


def worker_count(units: int, *, worth_a_process: int, wanted: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return wanted or max(min(cores or 1, units // worth_a_process), 1)


def work_shards(
    work: Callable[[Shard, Tick], Result], shards: Sequence[Shard], progress: Callable[[int], None]
) -> list[Result]:
    """Run each shard; the results are in finishing order. `progress` gets the units done so far.

    This thread only waits, so an interrupt never lands inside the work, and stops all of it.
    """
    messages: SimpleQueue[_Message] = SimpleQueue()
    results: list[Result] = []
    done = 0
    with ExitStack() as running:
        start = _start_thread if len(shards) == 1 else start_process
        for shard in shards:
            running.callback(start(work, shard, messages.put))
        while len(results) < len(shards):
            with suppress(Empty):
                kind, value = messages.get(timeout=_HEARTBEAT_SECONDS)
                if kind == "error":
                    raise value
                if kind == "result":
                    results.append(value)
                else:
                    done += value
            progress(done)
    return results


def _start_thread(
    work: Callable[[Shard, Tick], object], shard: Shard, send: Callable[[_Message], None]
) -> Callable[[], None]:
    stopping = threading.Event()

    def tick(units: int) -> None:
        if stopping.is_set():
            raise _StoppedError
        send(("progress", units))

    def run() -> None:
        try:
            send(("result", work(shard, tick)))
        except BaseException as error:
            send(("error", error))

    def stop() -> None:
        stopping.set()
        thread.join(_STOP_SECONDS)

    thread = threading.Thread(target=run, name="shard", daemon=True)
    thread.start()
    return stop


def start_process(
    work: Callable[[Shard, Tick], object], shard: Shard, send: Callable[[_Message], None]
) -> Callable[[], None]:
    """Start the work in a process of its own. Calling what is returned kills it."""
    job = pickle.dumps((work, shard))
    process = start_module(__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    jobs, reports = process.stdin, process.stdout
    assert jobs and reports  # noqa: S101, PT018

    def relay() -> None:
        try:
            jobs.write(job)
            jobs.flush()
            while (message := pickle.load(reports))[0] == "progress":  # noqa: S301
                send(message)
        except (OSError, EOFError, pickle.UnpicklingError):
            message = "error", WorkerError(f"a worker ended with status {process.wait()}")
        send(message)

    def stop() -> None:
        process.kill()
        process.wait()
        thread.join()
        reports.close()
        with suppress(OSError):
            jobs.close()

    thread = threading.Thread(target=relay, name="worker relay", daemon=True)
    thread.start()
    return stop


def _serve() -> None:  # pragma: no cover - runs in the worker, which is killed when done
    jobs, reports = take_input(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: _Message) -> None:
        pickle.dump(message, reports)
        reports.flush()

    def exit_with_parent() -> None:
        os.read(jobs.fileno(), 1)
        os._exit(1)

    try:
        with without_collection():
            work, shard = pickle.load(jobs)  # noqa: S301
        threading.Thread(target=exit_with_parent, daemon=True).start()
        # Little here forms cycles, and the default would scan every open site again and again.
        gc.set_threshold(20_000, 5, 5)
        send(("result", work(shard, lambda units: send(("progress", units)))))
    except (BrokenPipeError, EOFError):
        os._exit(1)
    except ScrapeAssetsError as error:
        send(("error", error))
    except Exception:
        send(("error", WorkerError(traceback.format_exc())))


if __name__ == "__main__":
    _serve()
