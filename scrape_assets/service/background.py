"""Asks for a run in the background: in Dagster's queue if its daemon is up, or else detached."""

import os
import subprocess
import threading
from uuid import uuid4

import psutil

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import ScrapeAssetsError, os_errors
from scrape_assets.core.processes import start_module
from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.operations.run_queue import DAEMON_LOCK, Launcher
from scrape_assets.operations.store import Store

_RUNNER = "scrape_assets.service.detached_run"


def enqueue(store: Store, slug: str, options: RunOptions) -> None:
    run_id = str(uuid4())
    with store.queue.lock():
        if has_daemon(store):
            store.queue.add(run_id, slug, options, Launcher.UI)
        else:
            process = start_process(store, _RUNNER, run_id)
            store.queue.add(run_id, slug, options, Launcher.DETACHED, process)
            store.activity.take_slot(run_id, store.settings.max_runs)
        store.runs.release(slug)


def has_daemon(store: Store) -> bool:
    return store.home.is_locked(DAEMON_LOCK)


def start_process(store: Store, module: str, argument: str) -> psutil.Process:
    """Run one of this package's modules, apart from the terminal and on the same data folder."""
    with os_errors(ScrapeAssetsError, "cannot start a process"):
        process = start_module(
            module,
            argument,
            env={**os.environ, f"{ENV_PREFIX}HOME": str(store.home.root)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    # Before it can be reaped, so that a process which ends at once is still known.
    started = psutil.Process(process.pid)
    threading.Thread(target=process.communicate, name="reaper", daemon=True).start()
    return started
