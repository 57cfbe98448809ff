import csv
import io
from datetime import UTC, datetime

import pytest

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.errors import BusyError, ConflictError, NotFoundError
from scrape_assets.operations import export_jobs
from scrape_assets.service import export_queue, privacy
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets.warehouse.tables.quality import PARTITION_BUILDS, QUALITY_SCORES
from scrape_assets_tests.conftest import wait_for

pytestmark = pytest.mark.usefixtures("shops")
LEADS = "/campaigns/shops/leads"


def found(api, **query):
    return [lead["lead_id"] for lead in api.get(LEADS, params=query).json()["items"]]


def everything(api):
    paths = [LEADS, "/campaigns/shops/reviews", *(f"{LEADS}/{each}" for each in found(api))]
    return "".join(api.get(path).raise_for_status().text for path in paths)


def test_leads_are_searched_filtered_sorted_and_paged(api):
    expected = [
        ({}, ["tansy", "wren", "oak", "ash"]),
        ({"order": "asc", "limit": 2, "offset": 1}, ["ash", "wren"]),
        ({"offset": 4}, []),
        ({"sort": "name"}, ["wren", "tansy", "oak", "ash"]),
        ({"sort": "name", "order": "desc"}, ["oak", "tansy", "wren", "ash"]),
        ({"has_email": False}, ["oak", "ash"]),
        ({"has_email": True, "has_phone": False}, ["wren"]),
        ({"min_score": 80, "tier": "A", "email_status": "domain_accepts_mail"}, ["tansy", "wren"]),
        ({"site_status": "dead"}, ["ash"]),
        ({"no_email_reason": "form_only"}, ["oak"]),
        ({"q": " eastmere  TEA "}, ["tansy"]),
        ({"q": "äRGER"}, ["oak"]),
        ({"q": "ŞİRİNKÖY"}, ["wren"]),
        ({"q": "Ann@Wren"}, ["wren"]),
        ({"q": "(202) 555-0101"}, ["tansy"]),
        ({"q": "020 7946 0018"}, ["oak"]),
        ({"q": "%"}, ["wren"]),
        ({"q": "' OR 1=1 --"}, []),
    ]
    assert [(query, found(api, **query)) for query, _ in expected] == expected
    for offset in (0, 9):
        query = {"limit": 1, "offset": offset, "has_email": True}
        assert api.get(LEADS, params=query).json()["total"] == 2
    assert api.get(LEADS, params={"sort": "email; drop"}).json()["fields"][0]["field"] == "sort"
    assert api.get("/campaigns/none/leads").status_code == 404


def test_a_new_build_is_shown_once_it_is_published(api, service):
    assert len(found(api)) == 4
    build = {"asset": "deduplicated_leads", "built_at": datetime.now(UTC)}
    with service.warehouse.transaction() as session:
        session.execute("DELETE FROM deduplicated_leads WHERE score < 90")
        session.append(PARTITION_BUILDS, "shops", PARTITION_BUILDS.frame([build]))
    assert len(found(api)) == 4
    service.warehouse.publish()
    assert found(api) == ["tansy"]


def test_evidence_has_the_page_snippet_verdict_listings_and_score(api):
    evidence = api.get(f"{LEADS}/tansy").json()

    chosen, other = evidence["emails"]
    assert (chosen["email"], chosen["chosen"]) == ("hello@tansy.example", True)
    assert (other["email"], other["chosen"]) == ("jo@tansy.example", False)
    assert chosen["snippet"].startswith("Write to hello@")
    assert chosen["source_url"] == evidence["pages"][0]["url"] == "https://tansy.example/contact"
    assert [each["listing_id"] for each in evidence["listings"]] == ["tansy-1", "tansy-2"]
    assert evidence["merges"][0]["reason"] == "same name and phone"
    assert evidence["phones"][0]["phone"] == "+12025550101"
    assert evidence["score_parts"] == {"email": 90}
    assert api.get(f"{LEADS}/none").status_code == 404


def test_suppressed_and_forgotten_contacts_come_back_through_no_lead_route(api, service):
    steps = [
        ("jo@tansy.example", "jo@", []),
        ("(202) 555-0101", "5550101", ["tansy"]),
        ("wren.example", "wren.example", ["tansy", "wren"]),
    ]
    for value, trace, suppressed in steps:
        assert trace in everything(api)
        reply = api.post("/suppressions", json={"values": [value], "region": "US"})
        assert reply.json() == {"added": 1}
        assert trace not in everything(api)
        leads = api.get(LEADS).json()["items"]
        assert [lead["lead_id"] for lead in leads if lead["suppressed"]] == suppressed
    assert "hello@tansy" not in everything(api)

    assert "+442079460018" in everything(api)
    privacy.forget(service, [parse_contact("+442079460018")])
    assert found(api, q="79460018") == []
    assert "79460018" not in everything(api) + api.get("/suppressions").text
    assert api.get("/suppressions").json()["total"] == 4
    assert api.post("/suppressions", json={"values": ["no contact"]}).status_code == 422


def test_a_decided_pair_leaves_the_review(api):
    path = "/campaigns/shops/reviews"
    (pair,) = api.get(path).json()["items"]
    assert (pair["lead"]["name"], pair["other_lead"]["lead_id"]) == ("Tansy Tea", "wren")

    decision = {"decision": "split", "first_id": "tansy", "second_id": "wren"}
    assert api.post(path, json={**decision, "second_id": "none"}).status_code == 404
    assert api.post(path, json=decision).status_code == 204
    assert api.get(path).json() == {"items": [], "total": 0}


def test_quality_is_reported_before_any_mart_exists(api):
    quality = api.get("/campaigns/shops/quality").json()

    assert quality["funnel"] is None
    assert [each["name"] for each in quality["no_email_reasons"]] == ["dead", "form_only"]
    assert quality["site_errors"] == [{"name": "dead", "count": 1}]
    (run,) = quality["history"]
    assert (run["score"], run["email_yield"], run["failed_checks"]) == (0.8, 0.5, 1)
    assert api.get("/campaigns/shops").json()["quality"] == run


def test_a_partial_run_does_not_hide_another_assets_failed_check(api, service):
    score = {"run_id": "second", "asset": "deduplicated_leads", "score": 0.9, "passed": None}
    score |= {"parts": "{}", "row_count": 4, "quarantined_count": 0}
    with service.warehouse.transaction() as session:
        rows = QUALITY_SCORES.frame([score | {"checked_at": datetime.now(UTC)}])
        session.append(QUALITY_SCORES, "shops", rows)
    service.warehouse.publish()
    history = api.get("/campaigns/shops/quality").json()["history"]
    assert [(run["failed_checks"], run["skipped_checks"]) for run in history] == [(1, 0), (1, 1)]


def test_an_export_is_queued_tracked_and_downloaded(api):
    body = {"format": "csv", "has_email": True, "fields": ["name", "email"]}
    job = api.post("/campaigns/shops/exports", json=body).json()
    path = f"/exports/{job['job_id']}"
    assert job["status"] == "queued"

    wait_for(lambda: api.get(path).json()["ended_at"])
    (job,) = api.get("/campaigns/shops/exports").json()
    assert (job["status"], job["row_count"], job["left_out"]) == ("succeeded", 2, {"filtered": 2})
    assert "OpenStreetMap" in job["attribution"]
    download = api.get(f"{path}/file")
    assert download.headers["content-disposition"] == f'attachment; filename="{job["file_name"]}"'
    rows = list(csv.reader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert rows[:2] == [["name", "email"], ["Tansy Tea", "hello@tansy.example"]]
    assert api.get("/exports/token/file").status_code == 404
    assert api.post("/campaigns/shops/exports", json={"path": "x.csv"}).status_code == 422


def test_the_export_queue_is_bounded_and_says_why_a_job_has_no_file(service, monkeypatch):
    monkeypatch.setattr(export_queue, "MAX_WAITING", 2)
    monkeypatch.setattr(export_jobs, "KEPT_PER_CAMPAIGN", 2)

    def request(**options):
        return export_queue.request_export(service, "shops", Format.JSON, ExportRequest(**options))

    good, bad = request().job_id, request(fields=["nothing"]).job_id
    with pytest.raises(BusyError):
        request()
    for job_id in (good, bad, "gone"):
        export_queue.write_export(service, job_id)
    assert "nothing" in export_queue.export_job(service, bad).error
    with pytest.raises(ConflictError, match="failed"):
        export_queue.export_file(service, bad)

    file, _ = export_queue.export_file(service, good)
    request()
    assert not file.exists()
    with pytest.raises(NotFoundError):
        export_queue.export_file(service, good)
