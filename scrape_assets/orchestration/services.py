"""Dagster's webserver and daemon in one process."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import dagster as dg
import uvicorn
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
from dagster._utils.log import configure_loggers
from dagster_webserver.app import create_app_from_workspace_process_context
from starlette.types import ASGIApp

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.choices import LOOPBACK
from scrape_assets.core.heartbeat import Heartbeat
from scrape_assets.core.home import Home
from scrape_assets.core.processes import take_input
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.orchestration.location import InThisProcess
from scrape_assets.orchestration.partitions import PARTITIONS, wanted_partitions

_CHECK_SECONDS = 5
_STOP_SECONDS = 2


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """End at once when terminated, or the daemon would replace the runs that end with it."""
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        yield


def serve(home: Home, port: int, guard: Callable[[ASGIApp], ASGIApp]) -> None:
    """Until stdin closes, so that it cannot outlive even a killed parent."""
    parent = take_input()
    configure_loggers(log_level="WARNING")
    with ExitStack() as stack:
        instance = stack.enter_context(open_instance(home))
        for kind, slugs in wanted_partitions(instance, Campaigns(home)).items():
            instance.add_dynamic_partitions(str(PARTITIONS[kind].name), slugs)
        workspace = stack.enter_context(
            WorkspaceProcessContext(instance, InThisProcess(), version=dg.__version__)
        )
        daemons = [stack.enter_context(each) for each in create_daemons_from_instance(instance)]
        controller = stack.enter_context(DagsterDaemonController(workspace, daemons))
        config = uvicorn.Config(
            guard(create_app_from_workspace_process_context(workspace)),
            host=LOOPBACK,
            port=port,
            log_level="warning",
            lifespan="off",
            server_header=False,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        server = _Server(config)

        def stop_with_parent() -> None:
            os.read(parent.fileno(), 1)
            server.should_exit = True

        def stop_without_daemon() -> None:
            try:
                controller.check_daemon_threads()
            except Exception:
                server.should_exit = True

        threading.Thread(target=stop_with_parent, daemon=True).start()
        with Heartbeat(stop_without_daemon, _CHECK_SECONDS):
            server.run()
