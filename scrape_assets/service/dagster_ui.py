"""Keeps Dagster's webserver and daemon running for as long as the user wants them."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from scrape_assets.core.choices import LOOPBACK
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.service.store import Store

DEFAULT_PORT = 3000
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
def dagster_services(store: Store, port: int | None) -> Iterator[DagsterServices]:
    """Start the webserver, on `port` or a free one, and the daemon. Exit stops their runs too."""
    from scrape_assets.orchestration.launcher import start_services

    with ui_lock(store):
        log, port = store.home.folder("logs") / "dagster.log", free_port(port, DEFAULT_PORT)
        # It may say why the last one stopped.
        with suppress(FileNotFoundError):
            log.replace(log.with_name("dagster.previous.log"))
        process = start_services(store.home, port, log)
        try:
            yield DagsterServices(port, process, log)
        finally:
            _stop_process_tree(process)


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
