import errno
import gc
import os
import shutil
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import psutil
import pytest

from scrape_assets.core.campaign.exports import ExportRequest, Format
from scrape_assets.core.errors import StoreError
from scrape_assets.operations import export_jobs
from scrape_assets.operations.export_jobs import ExportJobs
from scrape_assets.pipeline.exports import files, ledger
from scrape_assets.service import export_queue
from scrape_assets.service.batches import list_batches
from scrape_assets.service.deletion import delete_campaign
from scrape_assets.service.reviews import decide
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.leads_for_export import lead, names, read_rows, store_leads
from scrape_assets_tests.weeks.conftest import OKAPI, ZEPHYR, row_of

BOTH = [row_of(OKAPI), row_of(ZEPHYR)]


def full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@contextmanager
def failing_commit(*arguments, recording=ledger.recording):
    with recording(*arguments) as session:
        yield session
        raise StoreError("cannot use the warehouse")


FAULTS = {
    "writing": lambda patch: patch.setitem(files.PLAIN_WRITERS, Format.CSV, full_disk),
    "flushing": lambda patch: patch.setattr("os.fsync", full_disk),
    "recording": lambda patch: patch.setattr(ledger, "recording", failing_commit),
}


def queued(user, **request):
    """A dashboard export, written in this process."""
    job = export_queue.request_export(user.store, "co", Format.CSV, ExportRequest(**request))
    export_queue.write_export(user.store, job.job_id)
    return export_queue.export_job(user.store, job.job_id)


def test_a_batch_is_listed_written_again_and_undone(user, cli, tmp_path):
    user.run(OKAPI, ZEPHYR, {"name": "Nook", "phone": "+12025550103"})
    cli("export", "co", "--to", "week.csv", "--new-only", "--has-email", "--fields", "name,email")
    (batch,) = list_batches(user.warehouse, "co")
    (listed,) = (
        line for line in cli("exports", "list", "co").out.splitlines() if batch.export_id in line
    )
    for part in (" 2 ", "delivered", "has_email", "fields=name,email", "new_only", "week.csv"):
        assert part in listed

    user.run(OKAPI | {"name": "Okapi Book Shop"}, ZEPHYR, {"name": "Tansy", "email": "t@t.example"})
    cli("suppress", ZEPHYR["phone"])
    result = cli("exports", "again", "co", batch.export_id[:8], "--to", "again.json")
    assert "Left out: 1 suppressed." in result.out
    assert read_rows(tmp_path / "again.json") == [
        {"name": "Okapi Book Shop", "email": OKAPI["email"]}
    ]

    assert cli("exports", "undo", "co", batch.export_id).status == 0
    assert [name for name, _ in user.new()] == ["Nook", "Okapi Book Shop", "Tansy"]
    assert "undone already" in cli("exports", "undo", "co", batch.export_id).err
    assert "has no export 'nope'" in cli("exports", "undo", "co", "nope").err


def test_a_failed_export_uses_up_nothing_and_keeps_the_earlier_file(user, cli, tmp_path):
    user.run(OKAPI)
    cli("export", "co", "--to", "leads.csv", "--new-only")
    user.run(OKAPI, ZEPHYR)
    before = sorted(tmp_path.iterdir())
    for name, fault in FAULTS.items():
        with pytest.MonkeyPatch.context() as patch:
            fault(patch)
            assert cli("export", "co", "--to", "leads.csv", "--new-only").status != 0, name
            assert queued(user, new_only=True).status == "failed", name
        assert (sorted(tmp_path.iterdir()), names(tmp_path / "leads.csv")) == (
            before,
            ["Okapi Books"],
        )
    assert user.new() == [row_of(ZEPHYR)]


def test_an_export_is_done_although_the_disk_fills_before_it_is_published(user, cli, tmp_path):
    user.run(OKAPI)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shutil, "copyfile", full_disk)
        result = cli("export", "co", "--to", "leads.csv", "--new-only")
    assert (result.status, "No space left" in result.err) == (0, True)
    assert (names(tmp_path / "leads.csv"), user.new()) == (["Okapi Books"], [])


def test_a_job_that_is_taken_up_again_keeps_its_batch(user):
    user.run(OKAPI, ZEPHYR)
    job = export_queue.request_export(user.store, "co", Format.CSV, ExportRequest(new_only=True))
    with pytest.MonkeyPatch.context() as patch:
        # The process is killed with its file written, before it can say so.
        patch.setattr(ExportJobs, "end", lambda *_, **__: None)
        export_queue.write_export(user.store, job.job_id)
    export_queue.write_export(user.store, job.job_id)
    assert export_queue.export_job(user.store, job.job_id).row_count == 2
    assert len(names(export_queue.export_file(user.store, job.job_id)[0])) == 2
    assert len(list_batches(user.warehouse, "co")) == 1


def test_only_a_downloaded_export_outlasts_its_file(user, api, monkeypatch):
    user.run(OKAPI, ZEPHYR)
    fetched, forgotten = (queued(user, new_only=True, limit=1) for _ in range(2))
    assert fetched.file_name != forgotten.file_name
    reply = api.get(f"/exports/{fetched.job_id}/file")
    assert fetched.file_name in reply.headers["content-disposition"]

    def statuses():
        return [each["status"] for each in api.get("/campaigns/co/batches").json()]

    assert (statuses(), user.new()) == (["waiting", "delivered"], [])
    monkeypatch.setattr(export_jobs, "KEPT_FOR", timedelta(0))
    assert user.new() == [row_of(ZEPHYR)]
    assert statuses()[-2:] == ["undone", "delivered"]


def test_a_download_holds_nobody_who_has_opted_out_since(user, api, cli):
    user.run(
        OKAPI | {"email": f"{OKAPI['email']}; jo@okapi.example"},
        ZEPHYR | {"note": "ask al@else.example"},
    )
    job = queued(user, new_only=True)
    route = f"/exports/{job.job_id}/file"
    cli("suppress", "al@else.example")
    assert ("al@else" in api.get(route).text, "Okapi" in api.get(route).text) == (False, True)
    cli("suppress", "jo@okapi.example")
    assert ("Okapi" in api.get(route).text, "Zephyr" in api.get(route).text) == (False, True)
    assert api.get(f"/exports/{job.job_id}").json()["row_count"] == 1

    assert api.post(f"/campaigns/co/batches/{job.export_id}/undo").json()["status"] == "undone"
    assert api.get(route).status_code == 409
    again = api.post(f"/campaigns/co/batches/{job.export_id}/again").json()
    export_queue.write_export(user.store, again["job_id"])
    assert "Zephyr" in api.get(f"/exports/{again['job_id']}/file").text
    assert user.new() == []


def test_a_mended_download_gains_no_address_that_another_batch_delivered(user, api, cli):
    user.run(OKAPI | {"email": f"{OKAPI['email']}; jo@okapi.example"}, ZEPHYR)
    job = queued(user, new_only=True)
    cli("suppress", "--bounced", OKAPI["email"])
    assert user.new() == [("Okapi Books", "jo@okapi.example")]
    text = api.get(f"/exports/{job.job_id}/file").text
    assert ("Okapi" in text, "Zephyr" in text, user.new()) == (False, True, [])


def test_a_download_that_breaks_off_delivers_nothing(user, api):
    user.run(OKAPI)
    job = queued(user)
    route, path = f"/exports/{job.job_id}/file", ExportJobs(user.store.home).path(job)
    # Far more than the sockets hold.
    os.truncate(path, 100_000_000)
    with api.stream("GET", route) as reply:
        next(reply.iter_bytes())

    def is_closed():
        gc.collect()
        return str(path) not in [each.path for each in psutil.Process().open_files()]

    wait_for(is_closed)
    assert [batch.status for batch in list_batches(user.warehouse, "co")] == ["waiting"]


def test_undoing_a_repeat_leaves_the_first_delivery(user, cli):
    user.run(OKAPI)
    cli("exports", "again", "co", user.export().batch.export_id, "--to", "again.csv")
    cli("exports", "undo", "co", list_batches(user.warehouse, "co")[0].export_id)
    assert user.new() == []


def test_a_split_out_business_is_new_although_the_delivered_part_is_dropped(user):
    listings = [lead["listing_ids"][0] for lead in user.run(OKAPI, ZEPHYR)]
    decide(user.store, "co", "merge", *listings)
    ((_, sent),) = user.new()
    decide(user.store, "co", "split", *listings)
    (other,) = (row for row in (OKAPI, ZEPHYR) if row["email"] != sent)
    user.run(other, replace=True)
    assert user.new() == [row_of(other)]


def test_the_earlier_batch_is_kept_beside_a_file_that_takes_its_name(user, cli, tmp_path):
    user.run(OKAPI | {"Data Licence": "ODbL-1.0"})
    for _ in range(3):
        result = cli("export", "co", "--to", "leads.csv", "--new-only")
    (earlier,) = tmp_path.glob("leads.*.csv")
    assert (names(earlier), names(tmp_path / "leads.csv")) == (["Okapi Books"], [])
    assert Path(f"{earlier}.attribution.txt").exists()
    assert list_batches(user.warehouse, "co")[-1].path == earlier
    for _ in range(2):
        result = cli("export", "co", "--to", "all.csv")
    assert "earlier batch" not in result.out
    assert (
        "The earlier batch is kept as" in cli("export", "co", "--to", "all.csv", "--new-only").out
    )


def test_no_campaigns_input_is_written_over(user, cli, home):
    user.run(OKAPI)
    user.run(ZEPHYR, file="other.csv", slug="other")
    crm = user.write(ZEPHYR, name="crm.csv")
    cli("campaign", "edit", "other", "--set", f"deduplication.crm_file={crm}")
    (user.folder / "link.csv").symlink_to(crm)
    for name in ("co.csv", "other.csv", "crm.csv", "link.csv"):
        before = (user.folder / name).read_bytes()
        for result in (cli("export", "co", "--to", name), cli("backup", name)):
            assert (result.status, "is the input of" in result.err) == (2, True)
        assert (user.folder / name).read_bytes() == before
    assert (
        "each run of co replaces"
        in cli("export", "co", "--to", home.folder("exports", "co") / "co.csv").err
    )


def test_a_lead_goes_out_again_with_its_first_address_or_after_a_bounce(user, cli):
    def run(*addresses):
        website = user.site("okapi.example", "Okapi Books", *addresses)
        user.run(OKAPI | {"email": "", "website": website}, refresh=True)
        return [email for _, email in user.new()]

    assert (run(), run()) == ([""], [])
    assert run("info@okapi.example") == ["info@okapi.example"]
    assert run("hello@okapi.example", "jo@okapi.example") == []
    cli("suppress", "--bounced", "info@okapi.example")
    assert user.new() == [("Okapi Books", "hello@okapi.example")]
    cli("suppress", "--bounced", "hello@okapi.example", "jo@okapi.example")
    assert (user.leads()[0]["no_email_reason"], user.new()) == ("bounced", [])


@pytest.mark.parametrize("without_email", [None, "Okapi Books", "Zephyr Shoes"])
def test_a_business_that_is_split_out_of_a_wrong_merge_is_delivered(user, without_email):
    rows = [
        row | ({"email": ""} if row["name"] == without_email else {}) for row in (OKAPI, ZEPHYR)
    ]
    first, second = (lead["listing_ids"][0] for lead in user.run(*rows))
    decide(user.store, "co", "merge", first, second)
    ((_, sent),) = user.new()
    decide(user.store, "co", "split", first, second)
    assert user.new() == [row_of(row) for row in rows if row["email"] != sent]
    decide(user.store, "co", "merge", first, second)
    assert user.new() == []


def test_a_deleted_campaigns_deliveries_still_count_for_any_campaign(user):
    nook = {"name": "Nook Cafe", "address": "5 Ash Road", "city": "Eastmere"}
    user.run(OKAPI | {"email": "old@okapi.example"}, ZEPHYR, nook)
    user.export(q="okapi")
    queued(user, q="zephyr")
    user.export(q="nook")
    delete_campaign(user.store, "co")
    user.run(
        OKAPI | {"name": "Okapi Books Ltd", "address": "14 Canal St"},
        ZEPHYR,
        nook | {"email": "a@nook.example"},
    )
    assert list_batches(user.warehouse, "co") == []
    assert user.exported(any_campaign=True) == [("Nook Cafe", "a@nook.example"), row_of(ZEPHYR)]
    assert user.new() == [("Okapi Books Ltd", OKAPI["email"])]


def test_a_repeated_export_stores_none_of_its_leads_again(user):
    def sizes():
        tables = ("lead_fingerprints", "contact_fingerprints", "exported_leads")
        return [user.warehouse.query(f"FROM {table}").height for table in tables]

    leads = [lead(str(number), email=f"a@{number}.example") for number in range(5)]
    store_leads(user.warehouse, *leads, campaign="co")
    user.export()
    assert sizes() == [5, 10, 5]
    store_leads(user.warehouse, *leads, lead("new", email="a@new.example"), campaign="co")
    user.export()
    assert sizes() == [6, 12, 11]
