import json
import subprocess
import sys

import pytest
from prometheus_client.parser import text_string_to_metric_families

from scrape_assets.api.spec import spec_text
from scrape_assets.operations.alerts.rules import AlertFinding
from scrape_assets.operations.logs import LogSearch
from scrape_assets.service import export_queue, status
from scrape_assets_tests.background_runs import foreign_run


@pytest.mark.usefixtures("shops")
def test_health_and_metrics_follow_a_run_from_any_launcher(api, service):
    with foreign_run(service, "shops"):
        service.runs.advance("going", "contact_pages", 20, 100, 8.0)
        system, text = api.get("/system").json(), api.get("/metrics").text
        (state,) = api.get("/progress").json()["campaigns"]

    assert (state["status"], state["run"]["seconds_left"]) == ("running", 10)
    assert system["queue"] == {"running": 1, "waiting": 0, "max_runs": 2, "exports_waiting": 0}
    assert system["dagster"] == {"daemon": "stopped", "url": None}
    assert 0 < system["disk"]["free_bytes"] <= system["disk"]["total_bytes"]
    samples = {
        (sample.name.removeprefix("scrape_assets_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["campaign_status", "shops", "running"] == samples["runs_running",] == 1
    assert (samples["campaign_leads", "shops"], samples["campaign_stage_rate", "shops"]) == (4, 8)
    assert api.get("/campaigns/shops").json()["status"] == "interrupted"


def test_settings_show_no_secret(monkeypatch, request):
    given = {
        "TOKEN": "hunter2",
        "ALERT_URLS": "json://127.0.0.1:9/hunter2",
        "PROXIES": "http://me:hunter2@127.0.0.1:9",
        "GOOGLE_PLACES_KEY": "hunter2",
        "OVERPASS_URL": "http://me:hunter2@127.0.0.1:9/api?key=hunter2",
    }
    for name, value in given.items():
        monkeypatch.setenv(f"SCRAPE_ASSETS_{name}", value)
    reply = request.getfixturevalue("api").get("/settings")

    settings = {each.pop("name").removeprefix("SCRAPE_ASSETS_"): each for each in reply.json()}
    assert "hunter2" not in reply.text
    assert settings["PROXIES"] == {"value": None, "is_secret": True, "is_set": True}
    assert settings["MAX_RUNS"] == {"value": "2", "is_secret": False, "is_set": False}
    assert settings["DNS_SERVERS"]["value"] == "127.0.0.1:9"


def test_an_alert_is_listed_until_it_is_dismissed(api, service, add_campaign):
    add_campaign()
    service.alerts.note("shops", "run", AlertFinding("block_rate", "", "too many"))
    service.alerts.note("file-removed", "run", AlertFinding("block_rate", "", "too many"))
    (alert,) = api.get("/alerts", params={"only_open": True}).json()
    assert api.get("/campaigns/shops").json()["open_alerts"] == 1

    assert api.post(f"/alerts/{alert['alert_id']}/dismiss").json()["dismissed_at"]
    assert api.get("/alerts", params={"only_open": True}).json() == []
    assert len(api.get("/alerts").json()) == 1
    assert api.get("/alerts", params={"campaign": "other"}).json() == []
    assert api.post("/alerts/99/dismiss").status_code == 404


def test_a_crash_is_logged_and_not_shown(api, monkeypatch):
    monkeypatch.setattr(status, "progress", lambda store: {}["jo@tansy.example"])

    reply = api.get("/progress", headers={"Connection": "close"})
    assert (reply.status_code, "KeyError" in reply.text) == (500, False)
    (line,) = api.get("/logs", params={"level": "error"}).json()
    assert line["message"].startswith("GET /api/progress: KeyError")
    assert "tansy" not in line["message"]


def test_the_served_spec_is_the_printed_one_and_describes_the_websocket(api):
    spec = api.get("/openapi.json").json()
    assert spec == json.loads(spec_text())
    assert "Progress" in spec["components"]["schemas"]
    ids = [each["operationId"] for path in spec["paths"].values() for each in path.values()]
    assert len(set(ids)) == len(ids)


@pytest.mark.usefixtures("shops", "slow_start")
@pytest.mark.slow
def test_schemathesis_finds_no_server_error(served, service, tmp_path, monkeypatch):
    monkeypatch.setattr(export_queue, "_POLL_SECONDS", 300)
    # With names of its own making, it would see little but 404.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\nexclude-operation-id = "delete_campaign"\n'
        'parameters = { "path.name" = "shops", "path.lead_id" = "tansy", "path.key" = "hotels" }\n'
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/api/openapi.json"]
    command += ["--header", f"Authorization: Bearer {service.token}", "--seed", "1"]
    command += [
        "--checks",
        "not_a_server_error,status_code_conformance,response_schema_conformance",
    ]
    command += ["--phases", "fuzzing", "--max-examples", "8", "--suppress-health-check", "all"]
    command += ["--request-timeout", "120", "--no-color"]

    result = subprocess.run(command, capture_output=True, text=True, check=False)

    assert result.returncode == 0, result.stdout + result.stderr
    assert service.log.search(LogSearch(campaign="shops")), "it never reached the campaign"
