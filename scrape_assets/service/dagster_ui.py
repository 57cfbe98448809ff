"""Keeps Dagster's webserver and daemon running for as long as the user wants them."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scrape_assets.core.choices import LOOPBACK
from scrape_assets.core.errors import InputError, ScrapeAssetsError, StoreError
from scrape_assets.core.files import move
from scrape_assets.core.home import Home
from scrape_assets.core.processes import start_module, stop_tree
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.operations.run_queue import DAEMON_LOCK
from scrape_assets.operations.runs import RunStatus
from scrape_assets.operations.store import Store

if TYPE_CHECKING:
    from starlette.types import ASGIApp

DEFAULT_PORT = 3000
_SERVER = "scrape_assets.api.dagster_server"
_START_SECONDS = 180
_STOP_SECONDS = 10


@dataclass(frozen=True)
class DagsterServices:
    port: int
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def check_alive(self) -> None:
        if self.process.poll() is not None:
            raise ScrapeAssetsError(f"Dagster has stopped: see {self.log}")

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            self.check_alive()
            with suppress(OSError), socket.create_connection((LOOPBACK, self.port), timeout=1):
                return
            time.sleep(0.2)
        raise ScrapeAssetsError(f"Dagster did not start in {_START_SECONDS} s: see {self.log}")


def ui_lock(store: Store) -> AbstractContextManager[None]:
    return store.home.exclusive_lock(
        "ui", "`scrape-assets ui` is already running on this data folder"
    )


@contextmanager
def dagster_services(store: Store, port: int | None, login_url: str) -> Iterator[DagsterServices]:
    """Start the webserver, on `port` or a free one, and the daemon. Exit stops their runs too."""
    with ui_lock(store), store.home.lock(DAEMON_LOCK):
        log, port = store.home.folder("logs") / "dagster.log", free_port(port, DEFAULT_PORT)
        # It may say why the last one stopped.
        with suppress(OSError), store.home.lock("logs"):
            move(log, log.with_name("dagster.previous.log"))
        process = _start(store, port, login_url, log)
        try:
            yield DagsterServices(port, process, log)
        finally:
            _stop(store, process)


def serve_dagster(store: Store, port: int, guard: Callable[["ASGIApp"], "ASGIApp"]) -> None:
    """What the process that `dagster_services` starts does."""
    from scrape_assets.orchestration.services import serve

    serve(store.home, port, guard)


def _start(store: Store, port: int, login_url: str, log: Path) -> subprocess.Popen[bytes]:
    environment = {
        **os.environ,
        "PYTHONSAFEPATH": "1",
        "PYTHONIOENCODING": "utf-8",
        "DAGSTER_HOME": str(store.home.folder("dagster")),
        f"{ENV_PREFIX}HOME": str(store.home.root),
    }
    log.touch()
    reading, writing = os.pipe()
    threading.Thread(target=_keep_log, args=(reading, log, store.home), daemon=True).start()
    with os.fdopen(writing, "wb") as output:
        return start_module(
            _SERVER,
            str(port),
            login_url,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
        )


def free_port(asked: int | None, preferred: int) -> int:
    """The port asked for; if none was, the preferred one or else any."""
    for port in (preferred, 0) if asked is None else (asked,):
        with suppress(OSError), socket.create_server((LOOPBACK, port)) as listener:
            return int(listener.getsockname()[1])
    raise InputError(f"port {asked} is in use or not allowed")


def _keep_log(output: int, log: Path, home: Home) -> None:
    """The file is open only for each write, so that an erasure can replace it."""
    with os.fdopen(output, "rb") as lines:
        for line in lines:
            with suppress(OSError, StoreError), home.lock("logs"), log.open("ab") as file:
                file.write(line)


def _stop(store: Store, process: subprocess.Popen[bytes]) -> None:
    store.activity.refresh()
    going = store.runs.all_going()
    stop_tree(process, _STOP_SECONDS)
    store.activity.refresh()
    for record in filter(None, (store.runs.get(each.run_id) for each in going)):
        # Killed here, as every run is on Windows, which must not count as its own crash.
        if record.status == RunStatus.INTERRUPTED and not record.stop_as:
            store.runs.ask_to_stop(record.run_id, RunStatus.INTERRUPTED)
