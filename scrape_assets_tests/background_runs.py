"""Fixtures for campaigns and their background runs."""

import os
from contextlib import contextmanager, suppress

import psutil
import pytest

from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.operations.store import Store
from scrape_assets.service import background


@pytest.fixture
def service():
    """The store of the test's data folder. No background run outlives the test."""
    store = Store()
    yield store
    with background.queue_lock(store):
        for entry in store.queue.entries().values():
            store.queue.remove(entry.campaign)
            process = background.process_of(entry)
            if process and process.pid != os.getpid():
                with suppress(psutil.Error):
                    process.kill()


@pytest.fixture
def add_campaign(service, tmp_path):
    def add(name="shops", **fields):
        file = tmp_path / f"{name}.csv"
        file.write_text("name,phone\nTansy Tea Rooms,+1 202 555 0101\n")
        service.campaigns.save(
            parse_campaign({"name": name, "sources": [{"file": file}], **fields})
        )
        return file

    return add


@pytest.fixture
def slow_start(monkeypatch, tmp_path):
    """Background runs get a real process, which never gets as far as Dagster."""
    folder = tmp_path / "modules"
    folder.mkdir()
    (folder / "slow_runner.py").write_text("import time\ntime.sleep(300)\n")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setattr(background, "_RUNNER", "slow_runner")


@contextmanager
def foreign_run(store, slug, run_id="going", **options):
    """A run as any launcher records it. Unless the block ends it, it is left as if killed."""
    with store.campaigns.running(slug):
        yield store.runs.begin(run_id, slug, RunOptions(**options))
