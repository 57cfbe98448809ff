"""The real webserver and daemon, in a real browser."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from scrape_assets.operations.runs import RunStatus
from scrape_assets.service.dagster_ui import free_port
from scrape_assets_tests.background_runs import may_answer, service
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.dashboard.browsing import button, labelled, link, region

__all__ = ["may_answer", "service"]
pytestmark = pytest.mark.timeout(600)
PROJECT = Path(__file__).parents[2]
JOB = "/locations/scrape_assets/jobs/build_leads"
SCORE = "SELECT score FROM quality_scores WHERE campaign = 'first' AND asset = 'validated_leads'"
RUNS = {"query": "{ runsOrError { ... on Runs { results { status } } } }"}


def end_family(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    process.terminate()
    survivors = psutil.wait_procs(family, timeout=60)[1]
    for each in survivors:
        each.kill()
    return survivors


@pytest.fixture
def dagster_dev(demo_world, tmp_path):
    """As in a checkout, on an empty data folder."""
    for name in ("workspace.yaml", "dagster.yaml"):
        shutil.copy(PROJECT / name, tmp_path)
    port = free_port(0, 0)
    url, command = f"http://127.0.0.1:{port}", Path(sys.executable).with_name("dagster")
    with (tmp_path / "dev.log").open("wb") as log:
        process = subprocess.Popen([command, "dev", "--port", str(port)], stdout=log, stderr=log)

    def answers():
        with suppress(httpx.HTTPError):
            return httpx.get(f"{url}/server_info", trust_env=False).is_success

    try:
        wait_for(answers, 240)
        yield url
    finally:
        end_family(process)


@pytest.fixture
def start_ui(spawn):
    started = []

    def start():
        started.append(process := spawn("ui", "--port", 0, "--dagster-port", 0))
        login, dagster = (process.stdout.readline().split()[-1] for _ in range(2))
        dashboard = login.partition("/api/")[0]
        return SimpleNamespace(login=login, dashboard=dashboard, dagster=dagster, pid=process.pid)

    yield start
    assert [survivor for each in started for survivor in end_family(each)] == []


def statuses(service, slug):
    return [run.status for run in service.runs.history(slug)]


def test_a_first_partition_is_made_in_dagster_alone(
    dagster_dev, demo_world, service, page, tmp_path, published
):
    page.goto(dagster_dev + JOB)
    expect(page.get_by_text("For a new campaign, choose Open launchpad")).to_be_visible()
    materialize = page.get_by_role("button", name="Materialize all")
    materialize.locator("xpath=following::button[1]").click()
    page.get_by_role("menuitem", name="Open launchpad").click()
    button(page, "Add new partition").click()
    page.get_by_role("textbox", name="name").fill("first")
    button(page, "Save").click()
    launchpad = page.get_by_role("dialog").filter(has_text="Launchpad")
    expect(launchpad.get_by_role("combobox")).to_have_value("first")

    # Once this file is a partition, the sensor has seen the new one and left it.
    (service.home.folder("campaigns") / "other.yaml").write_text("sources: [{file: a.csv}]\n")
    keys = {"query": '{assetNodeOrError(assetKey: {path: ["raw_listings"]}) '}
    keys["query"] += "{... on AssetNode {partitionKeys}}}"
    ask = lambda: page.request.post(f"{dagster_dev}/graphql", data=keys).text()  # noqa: E731
    wait_for(lambda: '["first","other"]' in ask())

    config = {"campaign_run": {"config": {"file": str(tmp_path / "shops.csv")}}}
    launchpad.locator(".CodeMirror").last.click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(f"resources: {json.dumps(config)}")
    expect(button(launchpad, "Scaffold all default config")).to_be_enabled()
    launchpad.get_by_role("button", name="Materialize").click()
    wait_for(lambda: set(statuses(service, "first")) - {RunStatus.RUNNING}, 240)

    assert statuses(service, "first") == [RunStatus.SUCCEEDED]
    assert ("clerks@alderwicklaw.example",) in published("SELECT email FROM deduplicated_leads")
    ((score,),) = published(SCORE)
    page.goto(f"{dagster_dev}/assets/validated_leads?view=partitions&partition=first")
    page.get_by_role("row", name=f"score {score}").wait_for()
    page.goto(f"{dagster_dev}/assets/validated_leads?view=checks")
    page.get_by_text("score/yield").first.wait_for()


def test_a_schedule_fires_and_is_switched_off(start_ui, service, page, tmp_path, published):
    ui = start_ui()
    page.goto(ui.login)
    (tmp_path / "one.csv").write_text("name\nTansy Tea Rooms\n")
    # Written while Dagster runs, which must learn of it without a restart.
    (service.home.folder("campaigns") / "tea-rooms.yaml").write_text(
        f"sources: [{{file: {tmp_path / 'one.csv'}}}]\nschedule: {{cron: '* * * * *'}}\n"
    )
    wait_for(lambda: RunStatus.SUCCEEDED in statuses(service, "tea-rooms"), 300)
    assert published("SELECT name FROM deduplicated_leads") == [("Tansy Tea Rooms",)]

    def open_switch():
        page.goto(f"{ui.dagster}/locations/scrape_assets/schedules/tea_rooms_schedule")
        expect(page.get_by_text("Every minute").first).to_be_visible()
        return page.get_by_role("checkbox").first

    switch = open_switch()
    expect(switch).to_be_checked()
    switch.locator("..").click()
    wait_for(service.stopped_schedules.all)
    page.goto(f"{ui.dashboard}/campaigns/tea-rooms")
    expect(page.get_by_text("The schedule is stopped")).to_be_visible()
    assert page.request.get(f"{ui.dashboard}/api/campaigns").json()[0]["next_run_at"] is None

    button(page, "Switch on").click()
    expect(page.get_by_text("The schedule is stopped")).to_have_count(0)
    expect(open_switch()).to_be_checked()


def test_the_dashboards_run_is_terminated_and_re_executed_behind_one_login(
    may_answer, start_ui, service, page, cli, published
):
    assert cli("campaign", "create", "shops.csv").status == 0
    ui = start_ui()
    page.goto(f"{ui.dagster}/runs")
    labelled(page, "Token").fill(service.token)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{ui.dagster}/runs")

    page.goto(f"{ui.dashboard}/campaigns/shops")
    button(page, "Start").click()
    run, status = region(page, "Current run"), labelled(page, "Status")
    expect(run).to_contain_text(re.compile(r"Crawling sites\s*Done\s*[45]\d of 51"))
    in_dagster = link(run, "Open in Dagster").get_attribute("href")
    page.goto(in_dagster)
    page.get_by_role("button", name="Terminate").click()
    page.get_by_role("dialog").get_by_role("button", name="Terminate 1 run").click()
    wait_for(lambda: statuses(service, "shops") == [RunStatus.CANCELLED])

    may_answer.set()
    page.goto(in_dagster)
    page.get_by_role("button", name="Re-execute").locator("xpath=following::button[1]").click()
    page.get_by_role("menuitem", name="From failure").click()
    wait_for(lambda: len(statuses(service, "shops")) == 2)
    page.goto(f"{ui.dashboard}/campaigns/shops")
    expect(status).to_have_text("Finished")
    assert ("desk@slow.example",) in published("SELECT email FROM deduplicated_leads")

    def ask(**headers):
        return httpx.post(f"{ui.dagster}/graphql", json=RUNS, headers=headers, trust_env=False)

    bearer = {"Authorization": f"Bearer {service.token}"}
    assert "CANCELED" in ask(**bearer).text
    refused = ask(), ask(**bearer, Host="evil.example"), ask(**bearer, Origin="http://evil.example")
    assert [each.status_code for each in refused] == [401, 400, 403]
    family = [psutil.Process(ui.pid), *psutil.Process(ui.pid).children(recursive=True)]
    ports, files = listening(family)
    assert ports == {httpx.URL(ui.dashboard).port, httpx.URL(ui.dagster).port}
    assert files == set()

    cookie = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    assert ask(Cookie=cookie).status_code == 200
    button(page, "Log out").click()
    expect(labelled(page, "Token")).to_be_visible()
    assert ask(Cookie=cookie).status_code == 401


def listening(processes):
    """Their TCP ports and their socket files."""
    pids = {each.pid for each in processes}
    sockets = [each for each in psutil.net_connections("all") if each.pid in pids]
    ports = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
    paths = {Path(each.laddr) for each in sockets if isinstance(each.laddr, str)}
    return ports, {path for path in paths if path.is_socket()}
