import gc
import os
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from scrape_assets.cli.main import main
from scrape_assets.core.campaign.model import RunOptions, parse_campaign
from scrape_assets.core.home import Home
from scrape_assets.core.settings import ENV_PREFIX, Settings
from scrape_assets.demo.world import demo_web
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.database import Warehouse
from scrape_assets.warehouse.published import read_published

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")

# The discard port on loopback: a test that forgets to start a server reaches nobody else's.
NOWHERE = "127.0.0.1:9"
MEMORY_DISK = "/dev/shm"  # noqa: S108
SERVICE_URLS = ("OVERTURE_URL", "OVERPASS_URL", "NOMINATIM_URL", "GOOGLE_PLACES_URL")


def pytest_configure():
    # As the command line does: full collections of Dagster's objects are slow.
    gc.set_threshold(50_000, 10, 10)
    # Flushing thousands of small stores to a disk takes a fifth of the time.
    if os.access(MEMORY_DISK, os.W_OK) and shutil.disk_usage(MEMORY_DISK).free > 2e9:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY_DISK)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames and "page" in item.fixturenames:
            item.add_marker("browser")


def pytest_collection_finish():
    # The imported modules last, and so need no scanning.
    gc.freeze()


def isolate(patch, folder):
    """Point every setting away from the developer's own data and from the real network."""
    for name in [name for name in os.environ if name.startswith((ENV_PREFIX, "DAGSTER_"))]:
        patch.delenv(name)
    patch.setenv(f"{ENV_PREFIX}HOME", str(folder / "home"))
    patch.setenv(f"{ENV_PREFIX}DNS_SERVERS", NOWHERE)
    for name in SERVICE_URLS:
        patch.setenv(f"{ENV_PREFIX}{name}", f"http://{NOWHERE}")
    patch.chdir(folder)


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def warehouse(home):
    return Warehouse(home)


@pytest.fixture
def told():
    """The lines that runs from `make_run` showed the user."""
    return []


@pytest.fixture
def make_run(warehouse, told):
    """Builds what a stage is given. Keyword arguments are fields of the campaign file."""

    def make(*, options=None, settings=None, started_at=None, **campaign):
        fields = {"name": "shops", "sources": [{"file": "shops.csv"}], **campaign}
        return RunContext(
            run_id=str(uuid4()),
            campaign=parse_campaign(fields),
            options=options or RunOptions(),
            started_at=started_at or datetime.now(UTC),
            settings=settings or Settings(),
            warehouse=warehouse,
            progress=lambda done, total: None,
            add_message=told.append,
        )

    return make


@pytest.fixture
def store():
    """Writes a stage's output as the IO manager would, so that a test can run it again."""

    def write(run, table, output):
        with run.warehouse.transaction() as session:
            for each, rows in {table: output.rows, **output.side_tables}.items():
                assert rows.schema == each.schema
                session.write(each, run.campaign.name, rows)

    return write


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, which spares each test the import of Dagster."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["scrape-assets", *map(str, arguments)])
        capsys.readouterr()
        status = 0
        try:
            main()
        except SystemExit as ended:
            status = ended.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return call


@pytest.fixture
def spawn():
    """Starts the command as a process of its own, and kills it if the test leaves it running."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "scrape_assets", *map(str, arguments)]
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        started.append(
            subprocess.Popen(command, stdin=nothing, stdout=pipe, stderr=pipe, text=True)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def published(home):
    """The rows of a query over leads.duckdb, as tuples."""

    def rows(sql, *params):
        with read_published(home) as session:
            return session.query(sql, params).rows()

    return rows


@pytest.fixture
def chromium():
    return need("chromium")


@pytest.fixture
def page(chromium):
    """A page in headless Chromium that can reach nothing but loopback."""
    from playwright.sync_api import sync_playwright

    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[only_loopback])
        opened = browser.new_page(viewport={"width": 1440, "height": 900})
        opened.set_default_timeout(120_000)
        yield opened
        browser.close()


def need(program):
    """The program's path. Without it the test is skipped, except in CI, which skips nothing."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on PATH")
    return path


def wait_for(condition, seconds=120):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


@pytest.fixture
def demo_world(monkeypatch, tmp_path):
    """The demo's web, with the settings pointed at it and its listings in `shops.csv`."""
    with demo_web() as world:
        for name, value in world.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv(f"{ENV_PREFIX}REQUESTS_PER_SECOND", "100")
        world.write_listings(tmp_path / "shops.csv")
        yield world


@pytest.fixture
def chromium_without_sandbox(chromium, tmp_path, monkeypatch):
    """Chromium as an ordinary user has it in a container."""
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    (path := tmp_path / "chromium").write_text(
        f'#!/bin/sh\ncase "$*" in *--no-sandbox*) exec "{chromium}" "$@";; esac\n'
        "echo 'No usable sandbox!' >&2; exit 1\n"
    )
    path.chmod(0o755)
    return str(path)
