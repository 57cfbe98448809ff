"""`ui` with the real Dagster. It has this process's main thread, as in a terminal."""

import _thread
import json
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from scrape_assets.api.access import Credentials
from scrape_assets.api.context import Context
from scrape_assets.cli import ui
from scrape_assets.demo.web import Web
from scrape_assets.operations.logs import LogSearch
from scrape_assets.operations.store import Store
from scrape_assets.service.dagster_ui import _SERVER
from scrape_assets_tests.background_runs import add_campaign, foreign_run, service, slow_start
from scrape_assets_tests.conftest import wait_for

__all__ = ["add_campaign", "service", "slow_start"]


@pytest.fixture
def said(monkeypatch):
    """What `ui` has printed, by each line's label."""
    lines = {}
    monkeypatch.setattr(ui, "say", lambda line: lines.update([line.split(": ")]))
    monkeypatch.setattr(ui, "_TICKS_PER_HEALTH_CHECK", 1)
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handlers = {number: signal.getsignal(number) for number in numbers}
    yield lines
    for number, handler in handlers.items():
        signal.signal(number, handler)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.timeout(600)
@pytest.mark.usefixtures("slow_start")
@pytest.mark.slow
def test_ui_logs_in_resumes_outlives_dagster_and_leaves_nothing_running(
    cli, said, service, add_campaign, monkeypatch
):
    monkeypatch.setattr(ui, "_MAX_STOPS", 1)
    add_campaign()
    with foreign_run(service, "shops"):
        pass
    me, ended = psutil.Process(), threading.Event()
    before = set(me.children(recursive=True))

    def use(browser):
        def dagster():
            return browser.get("/api/system").json()["dagster"]

        browser.get(said["Dashboard"])
        assert dagster()["daemon"] != "running"
        wait_for(lambda: browser.get("/api/campaigns").json()[0]["status"] != "interrupted")
        wait_for(lambda: dagster()["daemon"] == "running", 400)
        assert dagster()["url"] == said["Dagster UI"]
        family = set(me.children(recursive=True)) - before
        (services,) = (each for each in family & set(me.children()) if _SERVER in each.cmdline())
        services.terminate()
        wait_for(lambda: dagster() == {"daemon": "stopped", "url": None})
        # The run may be resumed before the daemon is up, in a stand-in that never ends.
        return [each for each in family if is_alive(each) and "slow_runner" not in each.cmdline()]

    def use_then_interrupt():
        try:
            wait_for(lambda: said or ended.is_set())
            url = said["Dashboard"].partition("/api")[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as browser:
                return use(browser)
        finally:
            if not ended.is_set():
                _thread.interrupt_main()

    with ThreadPoolExecutor(1) as pool:
        user = pool.submit(use_then_interrupt)
        result = cli("ui", "--port", 0, "--dagster-port", 0)
        ended.set()
        family = user.result()

    assert result.status == 0
    assert "No schedule fires" in result.err
    assert "Traceback" not in (service.home.folder("logs") / "dagster.log").read_text()
    wait_for(lambda: not any(map(is_alive, family)))


def test_dagster_is_started_again_and_its_loss_is_sent(said, monkeypatch):
    starts = []

    def start_and_die(store, port, login_url, log):
        starts.append(port)
        log.write_text(f"start {len(starts)}")
        return subprocess.Popen(["false"])

    monkeypatch.setattr("scrape_assets.service.dagster_ui._start", start_and_die)
    with Web() as web:
        web.add("127.0.0.1", {"/hook": "{}"})
        monkeypatch.setenv("SCRAPE_ASSETS_ALERT_URLS", f"json://127.0.0.1:{web.port}/hook")
        context = Context(Store(), Credentials("token", Store().home))
        ui._keep_dagster_up(context, 0, "http://127.0.0.1:1")

    assert starts == starts[:1] * 3
    assert context.dagster.daemon == "stopped"
    events = [line.event for line in context.store.log.search(LogSearch())]
    assert events == ["dagster_stopped", "dagster_restarted", "dagster_restarted"]
    assert (context.store.home.folder("logs") / "dagster.previous.log").read_text() == "start 2"
    (sent,) = web.log
    assert "No schedule fires" in json.loads(sent.body)["message"]


def test_a_taken_port_is_bad_input_and_starts_nothing(cli, said, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("ui", "--port", taken.getsockname()[1])
    assert (result.status, "cannot listen" in result.err) == (2, True)
    assert not (home.root / "dagster").exists()
