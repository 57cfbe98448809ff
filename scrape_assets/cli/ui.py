"""`scrape-assets ui`."""

import signal
import time
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from scrape_assets.cli.output import say, warn
from scrape_assets.cli.store import open_store
from scrape_assets.core.choices import LOOPBACK, Level
from scrape_assets.core.errors import ScrapeAssetsError

if TYPE_CHECKING:
    from scrape_assets.api.context import Context

_TICK_SECONDS = 0.5
_TICKS_PER_HEALTH_CHECK = 10
# Dagster is given up after this many stops in a row, each before it had run steadily.
_MAX_STOPS = 3
_STEADY_SECONDS = 600


def ui(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The dashboard's port; 8480 if that is free."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address that the dashboard listens on.")
    ] = LOOPBACK,
    dagster_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Dagster's port; 3000 if that is free.")
    ] = None,
    with_dagster: Annotated[
        bool, typer.Option("--dagster/--no-dagster", help="Without it, no schedule fires.")
    ] = True,
) -> None:
    """Start the dashboard, the API, the Dagster UI and the daemon, until Ctrl-C."""
    from scrape_assets.api.server import serving
    from scrape_assets.service.dagster_ui import ui_lock
    from scrape_assets.service.supervisor import supervising

    _stop_on_signals()
    store = open_store()
    with (
        suppress(KeyboardInterrupt),
        ui_lock(store),
        serving(store, host, port) as served,
        supervising(store),
    ):
        say(f"Dashboard: {served.login_link}")
        if host != LOOPBACK:
            warn("The dashboard speaks plain HTTP: off this machine, put a TLS proxy before it.")
        if with_dagster:
            _keep_dagster_up(served.context, dagster_port, served.url)
        while True:
            time.sleep(1)


def _stop_on_signals() -> None:
    numbers = [signal.SIGINT, signal.SIGTERM]
    # A closed terminal too, which is Ctrl-Break's signal on Windows, unless `nohup` says otherwise.
    for name in ("SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            numbers.append(number)
    for number in numbers:
        signal.signal(number, signal.default_int_handler)


def _keep_dagster_up(context: "Context", port: int | None, login_url: str) -> None:
    """Start it again when it stops. If it keeps stopping, the dashboard stays up to say so."""
    from scrape_assets.service.dagster_ui import DEFAULT_PORT, free_port
    from scrape_assets.service.maintenance import report_lost_daemon
    from scrape_assets.service.system import NO_DAGSTER

    port, stops = free_port(port, DEFAULT_PORT), 0
    while True:
        started = time.monotonic()
        try:
            _run_dagster(context, port, login_url)
        except ScrapeAssetsError as error:
            cause = str(error)
        stops = 1 if time.monotonic() - started > _STEADY_SECONDS else stops + 1
        if stops == _MAX_STOPS:
            break
        context.store.log.write("dagster_restarted", cause, level=Level.WARNING)
        warn(f"{cause}. Starting it again.")
    context.dagster = NO_DAGSTER
    message = f"{cause}. No schedule fires until `scrape-assets ui` is started again."
    warn(message)
    report_lost_daemon(context.store, message)


def _run_dagster(context: "Context", port: int, login_url: str) -> None:
    """Keep Dagster in step and the API told of its health, and raise when it stops."""
    from scrape_assets.service.dagster_link import DagsterLink
    from scrape_assets.service.dagster_ui import dagster_services
    from scrape_assets.service.system import DaemonState, Dagster

    context.dagster = Dagster(daemon=DaemonState.STARTING, url=None)
    warn("Starting Dagster...")
    link = DagsterLink(context.store)
    with dagster_services(context.store, port, login_url) as dagster:
        dagster.wait_until_ready()
        link.url = dagster.url
        say(f"Dagster UI: {dagster.url}")
        for tick in count():
            dagster.check_alive()
            if tick % _TICKS_PER_HEALTH_CHECK == 0:
                state = link.daemon_state(context.dagster.daemon)
                context.dagster = Dagster(daemon=state, url=dagster.url)
            link.keep_in_step()
            time.sleep(_TICK_SECONDS)
