"""Whole runs on a cluster, undisturbed and not, against the same run in one process."""

import base64
import json
import signal
from collections import Counter

import psutil

from scrape_assets.operations.runs import RunStore
from scrape_assets_tests.cluster.conftest import (
    BRANCHES,
    HUB,
    SLOW,
    SLOWEST_RUN,
    meanwhile,
    page,
    shard_runs,
    tables,
    wait_for_all_but_the_slow_site,
)
from scrape_assets_tests.cluster.servers import PASSWORD
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.data_folder_search import places_holding


def is_connected_to(web, worker):
    return any(
        connection.raddr and connection.raddr.port == web.port
        for process in psutil.Process(worker.process.pid).children()
        for connection in process.net_connections()
    )


def visits(world):
    """How often each host's robots.txt was read, but for the hosts that sites share."""
    hosts = (each.host for each in world.web.log if each.path == "/robots.txt")
    return Counter(host for host in hosts if host != HUB)


def visited_again(world, before):
    return set(visits(world) - before)


def test_three_workers_give_the_leads_of_one_process(
    expected, cluster, world, cli, home, published, monkeypatch
):
    result = cli("run", "shops.csv")

    assert result.status == 0, result.err
    assert tables(home) == expected
    assert len(world.web.requests(HUB)) > BRANCHES
    assert world.too_soon() == []
    assert shard_runs(cluster, home) == ["SUCCESS", "SUCCESS"]
    [(workers, requests)] = published("SELECT workers, requests FROM crawl_reports")
    assert workers > 1
    assert requests >= len(world.web.log)
    assert cluster.s3.names() == []
    for worker in cluster.workers:
        assert not (worker.folder / "home").exists()
        assert places_holding(worker.folder, "quillfeather") == set()

    logged = repr(cluster.postgres.rows("SELECT event FROM event_logs"))
    logged += repr(cluster.postgres.rows("SELECT run_body FROM runs"))
    logged += "".join(worker.log.read_text() for worker in cluster.workers)
    assert "shard[0]" in logged
    assert PASSWORD not in logged + result.out + result.err
    # The Kubernetes tests share the database, and name their image.
    assert ".example" not in logged.replace("registry.example", "")
    assert places_holding(home.root, PASSWORD) == set()


def test_a_worker_killed_mid_shard_costs_only_its_unfinished_site(
    expected, cluster, world, cli, home
):
    before = Counter()

    def kill_the_worker():
        wait_for_all_but_the_slow_site(world, home)
        before.update(visits(world))
        world.is_hanging = False
        [busy] = [worker for worker in cluster.workers if is_connected_to(world.web, worker)]
        busy.kill()

    world.is_hanging = True
    with meanwhile(kill_the_worker):
        result = cli("run", "shops.csv")

    assert result.status == 0, result.err
    assert "unfinished sites (1) out again" in result.err
    assert tables(home) == expected
    assert visited_again(world, before) == {SLOW}
    assert world.too_soon() == []
    assert shard_runs(cluster, home) == ["CANCELED", "SUCCESS", "SUCCESS"]
    assert cluster.s3.names() == []


def test_a_restart_of_redis_that_loses_the_queue_and_the_pace_loses_no_lead(
    expected, cluster, world, cli, home
):
    def restart_redis():
        wait_for(lambda: world.hanging, SLOWEST_RUN)
        world.is_hanging = False
        cluster.redis.kill()
        cluster.redis.start()

    world.is_hanging = True
    with meanwhile(restart_redis):
        result = cli("run", "shops.csv")

    assert result.status == 0, result.err
    assert "out again" in result.err
    assert tables(home) == expected
    assert world.too_soon() == []
    assert cluster.s3.names() == []


def test_a_pause_stops_the_workers_and_the_next_run_does_the_rest(
    expected, cluster, world, cli, spawn, home
):
    world.is_hanging = True
    running = spawn("run", "shops.csv")
    wait_for_all_but_the_slow_site(world, home)

    assert cli("campaign", "pause", "shops").status == 0
    assert "paused" in running.communicate()[1]
    wait_for(lambda: not any(is_connected_to(world.web, each) for each in cluster.workers), 30)
    assert cluster.s3.names() == []

    before, world.is_hanging = visits(world), False
    assert cli("campaign", "resume", "shops").status == 0
    wait_for(lambda: RunStore(home).latest("shops").status == "succeeded", SLOWEST_RUN)
    assert tables(home) == expected
    assert SLOW in visited_again(world, before)
    assert world.too_soon() == []


def test_forget_reaches_what_a_killed_run_left_in_the_bucket(
    cluster, world, cli, spawn, home, published, tmp_path
):
    body = page("<p>ida.quillfeather@team.example or office@team.example</p>")
    url = world.add("team.example", {"/": world.unless_hanging(body)})
    (tmp_path / "shops.csv").write_text(f"name,website\nTeam,{url}\n")
    assert cli("run", "shops.csv").status == 0

    world.is_hanging = True
    running = spawn("run", "shops", "--refresh")
    wait_for(lambda: world.hanging, SLOWEST_RUN)
    running.kill()
    running.wait()
    assert cluster.s3.names()

    assert cli("forget", "ida.quillfeather@team.example").status == 0
    assert cluster.s3.names() == []
    wait_for(lambda: not any(is_connected_to(world.web, each) for each in cluster.workers), 30)

    world.is_hanging = False
    assert cli("run", "shops", "--refresh").status == 0
    assert published("SELECT email FROM deduplicated_leads") == [("office@team.example",)]
    assert places_holding(home.root, "quillfeather") == set()
    assert "STARTED" not in shard_runs(cluster, home)


def test_campaigns_of_two_data_folders_keep_one_pace(cluster, world, spawn, monkeypatch, tmp_path):
    pages = 60
    world.add("mall.example", {"*": page("<p>desk@mall.example</p>")})
    runs = []
    for worker in cluster.workers:
        worker.signal(signal.SIGSTOP)
    try:
        for name in ("north", "south"):
            urls = [world.web.url("mall.example", f"/{name}/{n}") for n in range(pages)]
            urls.append(world.add(f"{name}.example", {"/": page("")}))
            rows = (f"Shop {number},{url}\n" for number, url in enumerate(urls))
            (tmp_path / f"{name}.csv").write_text("name,website\n" + "".join(rows))
            monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(tmp_path / name))
            runs.append(spawn("run", f"{name}.csv"))
        wait_for(lambda: len(cluster.redis.queued()) == len(runs), SLOWEST_RUN)
        assert not any(PASSWORD.encode() in decoded(each) for each in cluster.redis.queued())
    finally:
        for worker in cluster.workers:
            worker.signal(signal.SIGCONT)

    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    at_mall = world.web.requests("mall.example")
    both_at_work = max(world.web.requests(f"{name}.example")[0].at for name in ("north", "south"))
    for name in ("north", "south"):
        own = [request for request in at_mall if request.path.startswith(f"/{name}/")]
        assert len(own) >= pages
        assert own[-1].at > both_at_work
    assert world.too_soon() == []


def decoded(message):
    return base64.b64decode(json.loads(message)["body"])
