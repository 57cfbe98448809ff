"""Rounds through the real Redis and bucket. The test plays the broker, so that it can misbehave."""

import asyncio
from contextlib import contextmanager
from types import SimpleNamespace

import polars as pl
import pytest
import zstandard

from scrape_assets.core.errors import AbortError, ClusterError
from scrape_assets.core.settings import Settings
from scrape_assets.demo.web import CannedReply
from scrape_assets.orchestration.cluster.dispatch import cluster_for
from scrape_assets.pipeline.cluster import payloads, rounds
from scrape_assets.pipeline.cluster.bucket import clear_leftovers, folder_id
from scrape_assets.pipeline.cluster.pace import RedisPace
from scrape_assets.pipeline.cluster.registry import Registry, Round, RoundClosedError
from scrape_assets.pipeline.cluster.remote import Cluster
from scrape_assets.pipeline.cluster.shard import work_shard
from scrape_assets.pipeline.crawl.stage import crawl_sites
from scrape_assets_tests.cluster.conftest import page
from scrape_assets_tests.cluster.servers import BUCKET, PASSWORD
from scrape_assets_tests.loopback_web import clients

pytestmark = pytest.mark.usefixtures("cluster")


def work_each(round_, shards):
    return sum(work_shard(Settings(), round_, number) for number in range(shards))


@pytest.fixture
def listings(world):
    def make(count, reply=lambda request: page(request.host)):
        urls = [world.add(f"shop{number}.example", {"/": reply}) for number in range(count)]
        sites = [url.split("/")[2] for url in urls]
        return pl.DataFrame({"site": sites, "website": urls, "country": "US"})

    return make


@pytest.fixture
def crawl(make_run):
    """Gives the home pages' statuses. `deliver` is called with each round and its size."""

    def call(sites, deliver, *, network=None, **answers):
        @contextmanager
        def dispatch(round_, shards):
            deliver(round_, shards)
            usual = {"has_ended": lambda: True, "let_finish": lambda: None, "failure": None}
            yield SimpleNamespace(**usual | answers)

        run = make_run()
        http = clients(run.home, requests_per_second=200, **network or {})
        rows = crawl_sites(run, sites, http, Cluster(run, dispatch).crawl).rows
        return rows.filter(role="home")["status"].to_list()

    return call


def test_a_step_delivered_twice_or_after_its_round_does_nothing(crawl, listings, cluster):
    sent, seen = [], []

    def twice(*order):
        seen.append(order)
        sent.extend([work_each(*order), work_each(*order)])

    assert crawl(listings(3), twice) == ["ok"] * 3
    assert sent == [3, 0]
    cluster.redis.client.flushall()
    assert work_each(*seen[0]) == 0
    assert cluster.s3.names() == []


def test_a_queued_step_is_waited_for_and_one_that_vanished_is_sent_again(
    crawl, listings, told, monkeypatch
):
    monkeypatch.setattr(rounds, "SILENCE_SECONDS", 0)
    deliveries = iter([lambda *_: None, work_each])
    awaited = iter(["a worker", "a worker", None])

    statuses = crawl(
        listings(2),
        lambda *order: next(deliveries)(*order),
        has_ended=lambda: False,
        waiting_for=lambda: next(awaited),
    )

    assert statuses == ["ok", "ok"]
    assert [line.split()[:3] for line in told] == [
        ["Waiting", "for", "a"],
        ["Sending", "the", "unfinished"],
    ]


def test_more_shards_than_a_round_takes_go_in_later_rounds(crawl, listings, told, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_SHARDS", 1)
    sent = []
    assert crawl(listings(30), lambda *order: sent.append(work_each(*order))) == ["ok"] * 30
    assert len(sent) > 1
    assert sum(sent) == 30
    assert told == []


def test_a_cluster_that_finishes_nothing_is_given_up_on(crawl, listings):
    with pytest.raises(AbortError, match="finished no site in 3 tries"):
        crawl(listings(1), lambda *_: None)


def test_a_worker_that_every_site_refuses_stops_the_run(crawl, listings, cluster, monkeypatch):
    monkeypatch.setenv("SCRAPE_ASSETS_SHARD_SITES", "100")

    def failing(*order):
        with pytest.raises(AbortError):
            work_each(*order)

    with pytest.raises(AbortError, match=r"^on the worker .*: nearly every site refuses us"):
        crawl(listings(25, CannedReply("No robots", 403)), failing)
    assert cluster.s3.names() == []


def test_a_worker_of_another_release_stops_the_run(crawl, listings, monkeypatch):
    def from_another_release(*order):
        with monkeypatch.context() as patch:
            patch.setattr(payloads, "_RELEASE", b"scrape-assets 99")
            with pytest.raises(AbortError):
                work_each(*order)

    with pytest.raises(AbortError, match="need one release"):
        crawl(listings(1), from_another_release)


def test_an_order_holds_no_proxy_and_opens_no_network_to_the_worker(
    crawl, listings, cluster, world, monkeypatch
):
    proxy = f"http://user:{PASSWORD}@127.0.0.1:9"
    network = {"allow_networks": Settings().allow_networks, "proxies": (proxy,)}
    monkeypatch.delenv("SCRAPE_ASSETS_ALLOW_NETWORKS")

    def inspect(*order):
        [name] = cluster.s3.names()
        content = zstandard.decompress(cluster.s3.read(name).partition(b"\n")[2]).decode()
        assert "shop0.example" in content
        assert PASSWORD not in content
        work_each(*order)

    assert crawl(listings(1), inspect, network=network) == ["unsafe_address"]
    assert world.web.log == []


@pytest.mark.parametrize(
    ("name", "blamed"),
    [
        ("REDIS_URL", "REDIS_URL"),
        ("POSTGRES_URL", "POSTGRES_URL"),
        ("S3_SECRET_KEY", "S3_URL and its keys"),
    ],
)
def test_a_wrong_password_is_blamed_on_its_setting_and_not_shown(
    name, blamed, cluster, listings, make_run, monkeypatch
):
    name = f"SCRAPE_ASSETS_{name}"
    monkeypatch.setenv(name, cluster.settings[name].replace(PASSWORD, "mistyped"))
    run = make_run()
    with pytest.raises((ClusterError, AbortError), match=f"SCRAPE_ASSETS_{blamed}") as refusal:
        crawl_sites(run, listings(1), clients(run.home), cluster_for(run).crawl)
    assert "mistyped" not in str(refusal.value)
    assert cluster.s3.names() == []


def test_leftovers_of_running_campaigns_and_other_data_folders_stay(cluster, home):
    owners = [f"{folder_id(home)}/busy", f"{folder_id(home)}/killed", "elsewhere/killed"]
    names = [f"ours/handover/{owner}/1/orders/0" for owner in owners]
    for name in names:
        cluster.s3.client.put_object(Bucket=BUCKET, Key=name, Body=b"pages")

    clear_leftovers(home, Settings(), lambda slug: slug == "busy")

    left = cluster.s3.names()
    for name in left:
        cluster.s3.client.delete_object(Bucket=BUCKET, Key=name)
    assert set(left) == {names[0], names[2]}


def test_a_turn_is_one_shards_until_it_is_given_back_or_its_holder_dies(cluster):
    settings, round_ = Settings(), Round("folder/pace", "1")
    registry = Registry(settings)
    registry.open(round_)
    assert [registry.claim(round_, shard) for shard in (0, 1)] == [True, True]

    async def take_turns():
        async with RedisPace(settings, round_, 0) as one, RedisPace(settings, round_, 1) as other:
            assert await one.acquire("rested.example", 600) == 0
            await other.release("rested.example", 0)
            assert await other.acquire("rested.example", 600) > 0
            await one.release("rested.example", 300)
            assert 200 < await other.acquire("rested.example", 600) <= 300

            assert await one.acquire("held.example", 600) == 0
            cluster.redis.client.delete(round_.alive_key(0))
            assert await other.acquire("held.example", 600) == 0

            assert await other.peak("127.0.0.9") is None
            await one.keep_peak("127.0.0.9", 30)
            assert await other.peak("127.0.0.9") == 30

            registry.close(round_.owner)
            with pytest.raises(RoundClosedError):
                await other.acquire("free.example", 600)

    asyncio.run(take_turns())
    assert cluster.redis.client.keys("*example*") == []
