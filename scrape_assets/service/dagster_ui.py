"""Keeps Dagster's webserver and daemon running for as long as the user wants them."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from scrape_assets.core.choices import LOOPBACK
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.operations.run_queue import DAEMON_LOCK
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
        with suppress(FileNotFoundError):
            log.replace(log.with_name("dagster.previous.log"))
        process = _start(store, port, login_url, log)
        try:
            yield DagsterServices(port, process, log)
        finally:
            _stop_process_tree(process)


def serve_dagster(store: Store, port: int, guard: Callable[["ASGIApp"], "ASGIApp"]) -> None:
    """What the process that `dagster_services` starts does."""
    from scrape_assets.orchestration.services import serve

    serve(store.home, port, guard)


def _start(store: Store, port: int, login_url: str, log: Path) -> subprocess.Popen[bytes]:
    environment = {
        **os.environ,
        "PYTHONSAFEPATH": "1",
        "DAGSTER_HOME": str(store.home.folder("dagster")),
        f"{ENV_PREFIX}HOME": str(store.home.root),
    }
    with log.open("wb") as output:
        return subprocess.Popen(  # noqa: S603
            [sys.executable, "-m", _SERVER, str(port), login_url],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            # Its code server listens on a socket file, which other users must not open.
            umask=0o077,
        )


def free_port(asked: int | None, preferred: int) -> int:
    """The port asked for; if none was, the preferred one or else any."""
    for port in (preferred, 0) if asked is None else (asked,):
        with suppress(OSError), socket.create_server((LOOPBACK, port)) as listener:
            return int(listener.getsockname()[1])
    raise InputError(f"port {asked} is in use or not allowed")


def _stop_process_tree(process: subprocess.Popen[bytes]) -> None:
    family = []
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        family = [parent, *parent.children(recursive=True)]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.terminate()
    for member in psutil.wait_procs(family, timeout=_STOP_SECONDS)[1]:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.communicate()
