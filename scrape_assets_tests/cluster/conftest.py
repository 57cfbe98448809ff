import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import polars.selectors as cs
import pytest

from scrape_assets.core.home import Home
from scrape_assets.demo.directory import TAKES_MAIL
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets.demo.world import demo_web
from scrape_assets.operations.runs import RunStore
from scrape_assets.warehouse.published import read_published
from scrape_assets_tests.cluster.servers import LOOPBACK, running_cluster
from scrape_assets_tests.conftest import wait_for

INTERVAL = 0.1
SLOW = "slow.example"
HUB = "hub.example"
BRANCHES = 8
SLOWEST_RUN = 240
TABLES = (
    "contact_pages",
    "extracted_emails",
    "extracted_phones",
    "site_details",
    "validated_leads",
    "deduplicated_leads",
)
_in_one_process = {}


def page(body, title="Welcome"):
    return f"<html><title>{title}</title><body><p>Open all week.</p>{body}</body></html>"


class World:
    """The demo's web, with a site that can be made to hang, and a host that many sites lead to."""

    def __init__(self, demo):
        self.web, self.environment = demo.web, demo.environment
        self._dns, self._listings = demo.dns, list(demo.listings)
        self.is_hanging = False
        self.hanging = []
        slow = page("<p>ida.quillfeather@slow.example</p>")
        self._list(self.add(SLOW, {"/": self.unless_hanging(slow)}))
        for number in range(BRANCHES):
            branch = page(f"<p>branch{number}@hub.example</p>", f"Branch {number}")
            self.add(HUB, {f"/{number}": branch})
            to_hub = redirect(self.web.url(HUB, f"/{number}"))
            self._list(self.add(f"branch{number}.example", {"/": to_hub}))

    def add(self, host, routes):
        self._dns.records[host] = Records(a=[LOOPBACK], mx=TAKES_MAIL.mx)
        return self.web.add(host, routes)

    def unless_hanging(self, content):
        def reply(request):
            if not self.is_hanging:
                return content
            self.hanging.append(request)
            return CannedReply(fault="hang")

        return reply

    def write_listings(self, path):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, self._listings[0].keys())
            writer.writeheader()
            writer.writerows(self._listings)

    def too_soon(self):
        """The requests that reached a host sooner after the last one than the pace allows."""
        return [
            (host, second.at - first.at)
            for host in {request.host for request in self.web.log}
            for first, second in pairwise(self.web.requests(host))
            if second.at - first.at < INTERVAL - 0.002
        ]

    def _list(self, url):
        self._listings.append({"Name": f"Shop at {url}", "Country": "US", "Website": url})


@pytest.fixture(scope="session")
def _world():
    with demo_web() as demo:
        yield World(demo)


@pytest.fixture
def world(_world, monkeypatch, tmp_path):
    for name, value in _world.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SCRAPE_ASSETS_REQUESTS_PER_SECOND", str(1 / INTERVAL))
    # A hanging site must wait for the test, however slow the machine.
    monkeypatch.setenv("SCRAPE_ASSETS_SITE_DEADLINE", "240")
    _world.write_listings(tmp_path / "shops.csv")
    _world.web.log.clear()
    _world.hanging.clear()
    _world.is_hanging = False
    return _world


@pytest.fixture(scope="session")
def _cluster(_world):
    with running_cluster(_world.environment, workers=3) as running:
        yield running


@pytest.fixture
def cluster(_cluster, monkeypatch):
    """The servers and three workers, mended if an earlier test killed one."""
    for name, value in _cluster.settings.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SCRAPE_ASSETS_SHARD_SITES", "12")
    for server in _cluster.servers:
        if server.process.poll() is not None:
            server.start()
        server.wait_until_ready()
    yield _cluster
    for worker in _cluster.workers:
        print(worker.log.read_text())


def tables(home):
    """All that the crawl and extraction lead to, but for its times."""
    with read_published(home) as session:
        frames = {name: session.query(f"FROM {name}").drop(cs.temporal()) for name in TABLES}
    return {name: sorted(frame.rows(named=True), key=repr) for name, frame in frames.items()}


@pytest.fixture
def expected(world, cli, monkeypatch, tmp_path):
    if not _in_one_process:
        with monkeypatch.context() as patch:
            patch.delenv("SCRAPE_ASSETS_CLUSTER", raising=False)
            patch.setenv("SCRAPE_ASSETS_WORKERS", "1")
            patch.setenv("SCRAPE_ASSETS_HOME", str(tmp_path / "alone"))
            assert cli("run", "shops.csv").status == 0
        _in_one_process.update(tables(Home(tmp_path / "alone")))
        assert sum(bool(lead["email"]) for lead in _in_one_process["deduplicated_leads"]) > 30
        world.web.log.clear()
    return _in_one_process


@contextmanager
def meanwhile(disturb):
    with ThreadPoolExecutor(1) as pool:
        disturbing = pool.submit(disturb)
        yield
        disturbing.result()


def wait_for_all_but_the_slow_site(world, home):
    def is_so():
        run = RunStore(home).latest("shops")
        return run and run.stage == "contact_pages" and run.total == run.done + 1

    wait_for(lambda: world.hanging and is_so(), SLOWEST_RUN)


def shard_runs(cluster, home):
    ours = (home.root / "state/cluster-id").read_text()
    query = f"SELECT status FROM runs JOIN run_tags USING (run_id) WHERE value = '{ours}/shops'"
    return [status for (status,) in cluster.postgres.rows(query + " ORDER BY runs.id")]
