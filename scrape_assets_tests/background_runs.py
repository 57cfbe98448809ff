"""Fixtures for campaigns and their background runs."""

import os
import threading
from contextlib import contextmanager, suppress

import psutil
import pytest

from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply
from scrape_assets.operations.store import Store
from scrape_assets.service import background


@pytest.fixture
def service():
    """The store of the test's data folder. No background run outlives the test."""
    store = Store()
    yield store
    for process in psutil.Process().children():
        with suppress(psutil.Error):
            if background._RUNNER in process.cmdline() or "slow_runner" in process.cmdline():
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
    """Background runs get a real process, which never takes a slot."""
    folder = tmp_path / "modules"
    folder.mkdir()
    (folder / "slow_runner.py").write_text("import time\ntime.sleep(300)\n")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setattr(background, "_RUNNER", "slow_runner")


@pytest.fixture
def may_answer(demo_world, tmp_path, monkeypatch):
    """Adds a site to shops.csv that keeps the crawl waiting until this event is set."""
    event = threading.Event()
    monkeypatch.setenv("SCRAPE_ASSETS_SITE_DEADLINE", "250")
    demo_world.dns.records["slow.example"] = Records(a=["127.0.0.1"])
    home = lambda _: "Write to desk@slow.example" if event.is_set() else CannedReply(fault="hang")  # noqa: E731
    slow = {"Name": "Slow Lane Books", "Website": demo_world.web.add("slow.example", {"/": home})}
    demo_world.listings.append(dict.fromkeys(demo_world.listings[0], "") | slow)
    demo_world.write_listings(tmp_path / "shops.csv")
    return event


@contextmanager
def foreign_run(store, slug, run_id="going", *, is_detached=False, **options):
    """A run as any launcher records it. Unless the block ends it, it is left as if killed."""
    with store.campaigns.running(slug):
        yield store.runs.begin(run_id, slug, RunOptions(**options), is_detached=is_detached)
