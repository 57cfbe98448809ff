"""Serves the API from a thread, for as long as a `with` block lasts."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import uvicorn

from scrape_assets.api.access import LOGIN_PATH, Credentials
from scrape_assets.api.app import build_app
from scrape_assets.api.context import Context
from scrape_assets.core.choices import LOOPBACK
from scrape_assets.core.errors import InputError, ScrapeAssetsError
from scrape_assets.operations.store import Store
from scrape_assets.service.export_queue import writing_exports

DEFAULT_PORT = 8480
_EVERY_ADDRESS = {"0.0.0.0": LOOPBACK, "::": "::1"}  # noqa: S104
_STOP_SECONDS = 3


@dataclass(frozen=True)
class Served:
    url: str
    context: Context

    @property
    def login_link(self) -> str:
        return f"{self.url}{LOGIN_PATH}?key={self.context.credentials.login_key}"


@contextmanager
def serving(store: Store, host: str = LOOPBACK, port: int | None = None) -> Iterator[Served]:
    """On `port`, or else on the default one if that is free."""
    context, name = (
        Context(store, Credentials(store.token, store.home)),
        _EVERY_ADDRESS.get(host, host),
    )
    config = uvicorn.Config(
        build_app(context, [name]),
        # An access log would hold the login link and what users search for.
        access_log=False,
        log_config=None,
        log_level="error",
        lifespan="off",
        server_header=False,
        ws_max_size=4096,
        timeout_graceful_shutdown=_STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    with _listener(host, port) as listener, writing_exports(store):
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), name="api", daemon=True)
        thread.start()
        try:
            while not server.started:
                if not thread.is_alive():
                    raise ScrapeAssetsError("the API's server did not start")
                time.sleep(0.02)
            yield Served(url, context)
        finally:
            server.should_exit = True
            thread.join(2 * _STOP_SECONDS)


def _listener(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, DEFAULT_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port or 'any'}: {cause}") from None
