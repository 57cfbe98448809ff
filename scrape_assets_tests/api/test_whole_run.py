"""The real job, in its own process, on a loopback web."""

import json
import threading

import pytest
from websockets.sync.client import connect

from scrape_assets.demo.dns import DnsServer, Records
from scrape_assets.demo.web import CannedReply, Web
from scrape_assets.orchestration.instance import open_instance
from scrape_assets_tests.conftest import wait_for


@pytest.fixture
def web(monkeypatch):
    """Every name is on it, and alerts go to its /hook."""
    here = Records(a=["127.0.0.1"], mx=[(10, "mx.mail.example")])
    with Web() as server, DnsServer(fallback=lambda name: here) as dns:
        server.add("127.0.0.1", {"/hook": "{}"})
        settings = {
            "DNS_SERVERS": dns.setting,
            "ALLOW_NETWORKS": "127.0.0.1/32",
            "REQUESTS_PER_SECOND": "100",
            "ALERT_URLS": f"json://127.0.0.1:{server.port}/hook",
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"SCRAPE_ASSETS_{name}", value)
        yield server


def follow(socket, condition):
    while not condition(state := json.loads(socket.recv(240))["campaigns"][0]):
        assert state["status"] != "failed", state
    return state


@pytest.mark.slow
def test_an_upload_is_run_paused_resumed_alerted_on_and_deleted(
    web, api, served, service, published
):
    may_answer = threading.Event()
    homes = {
        "tansy": "<title>Tansy</title><p>Write to hello@tansy.example</p>",
        "slow": lambda _: (
            "<p>Slow but open</p>" if may_answer.is_set() else CannedReply(fault="hang")
        ),
        "walled": CannedReply("Forbidden", 403),
    }
    rows = [
        f"{name},1 {name} Rd,{web.add(f'{name}.example', {'/': homes[name]})}" for name in homes
    ]
    listings = "\n".join(["name,address,website", *rows, rows[0].replace("tansy,", "Tansy Ltd,")])
    upload = api.post("/uploads", files={"file": ("shops.csv", listings)}).json()
    api.post("/campaigns", json={"name": "shops", "sources": [{"file": upload["file"]}]})

    url, bearer = served.url.replace("http", "ws"), {"Authorization": f"Bearer {service.token}"}
    with connect(f"{url}/api/progress", additional_headers=bearer, proxy=None) as socket:
        api.post("/campaigns/shops/start")
        crawling = {"stage": "contact_pages", "done": 2, "total": 3}
        follow(socket, lambda state: crawling.items() <= (state["run"] or {}).items())
        api.post("/campaigns/shops/pause")
        follow(socket, lambda state: state["status"] == "paused")
        finished = web.paths("tansy.example")
        may_answer.set()
        api.post("/campaigns/shops/resume")
        run_id = follow(socket, lambda state: state["status"] == "succeeded")["run"]["run_id"]

    assert web.paths("tansy.example") == finished
    quality = api.get("/campaigns/shops/quality").json()
    assert (quality["funnel"]["listings"], quality["funnel"]["leads"]) == (4, 3)
    assert quality["site_errors"] == [{"name": "blocked", "count": 1}]
    assert quality["sources"][0]["listings_with_email"] == 2
    assert quality["freshness"]["oldest_page_at"]
    (lead,) = api.get("/campaigns/shops/leads", params={"has_email": True}).json()["items"]
    evidence = api.get(f"/campaigns/shops/leads/{lead['lead_id']}").json()
    assert "Write to hello@tansy.example" in evidence["emails"][0]["snippet"]
    assert evidence["field_sources"]["name"] in lead["listing_ids"]

    wait_for(lambda: not service.queue.entries())
    alerts = api.get("/alerts").json()
    assert {"block_rate", "success_rate"} <= {alert["kind"] for alert in alerts}
    received = [json.loads(each.body)["message"] for each in web.requests("127.0.0.1")]
    where = f"\nThe run, in the dashboard: /campaigns/shops/runs?run={run_id}"
    assert sorted(received) == sorted(alert["message"] + where for alert in alerts)
    events = {line["event"] for line in api.get("/logs", params={"run_id": run_id}).json()}
    assert {"run_started", "stage_started", "run_succeeded", "alert_raised"} <= events

    assert api.delete("/campaigns/shops").status_code == 204
    tables = published("SELECT table_name FROM duckdb_columns() WHERE column_name = 'campaign'")
    holding = "SELECT 1 FROM {} WHERE campaign = 'shops'"
    assert [table for (table,) in tables if published(holding.format(table))] == ["audit_log"]
    assert [*service.home.root.glob("exports/*"), *service.home.root.glob("uploads/*")] == []
    assert (api.get("/campaigns").json(), api.get("/alerts").json()) == ([], [])
    assert service.runs.history("shops") == []
    with open_instance(service.home) as instance:
        assert (instance.get_runs(), instance.get_dynamic_partitions("campaign")) == ([], [])
