import os
import threading
import time

import psutil
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import BusyError, ConflictError, NotFoundError
from scrape_assets.operations.runs import RunStatus
from scrape_assets.service import background, controls, deletion, supervisor
from scrape_assets.service.status import campaign_detail, progress
from scrape_assets.service.uploads import remove_unused_uploads, store_upload
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets_tests.background_runs import add_campaign, foreign_run, service, slow_start
from scrape_assets_tests.conftest import wait_for

__all__ = ["add_campaign", "service", "slow_start"]
pytestmark = pytest.mark.usefixtures("slow_start")


def statuses(store):
    return [each.status for each in progress(store).campaigns]


def process_for(store, slug):
    return background.process_of(store.queue.entries()[slug])


def kill(store, slug):
    process_for(store, slug).kill()
    wait_for(lambda: process_for(store, slug) is None)


def test_only_max_runs_go_at_once_and_the_oldest_waiting_one_is_next(service, add_campaign):
    for name in "adcb":
        add_campaign(name)
        controls.start(service, name, RunOptions())
    assert statuses(service) == ["starting", "queued", "queued", "starting"]

    process = process_for(service, "a")
    controls.pause(service, "a")
    assert statuses(service) == ["paused", "queued", "starting", "starting"]
    wait_for(lambda: not process.is_running())
    controls.cancel(service, "b")
    assert statuses(service) == ["paused", "cancelled", "starting", "starting"]


def test_a_run_from_another_launcher_is_paused_and_resumed_with_its_options(service, add_campaign):
    add_campaign()
    with foreign_run(service, "shops", refresh=True):
        for control in (controls.resume, lambda *given: controls.start(*given, RunOptions())):
            with pytest.raises(BusyError):
                control(service, "shops")
        controls.pause(service, "shops")
        assert service.runs.get("going").stop_as == RunStatus.PAUSED
        assert statuses(service) == ["stopping"]
        controls.resume(service, "shops")
        service.runs.end("going", RunStatus.PAUSED)

    assert statuses(service) == ["starting"]
    assert service.queue.entries()["shops"].options == RunOptions(refresh=True)


def test_a_pause_waits_for_a_launcher_that_has_yet_to_record_its_run(service, add_campaign):
    add_campaign()
    pausing = threading.Thread(target=controls.pause, args=(service, "shops"))
    with service.campaigns.running("shops"):
        pausing.start()
        time.sleep(0.3)
        service.runs.begin("late", "shops", RunOptions())
        pausing.join()
        assert service.runs.get("late").stop_as == RunStatus.PAUSED


def test_pausing_between_runs_holds_the_schedule_and_resuming_starts_nothing(service, add_campaign):
    add_campaign(schedule={"cron": "0 6 * * 1"})
    for control in (controls.resume, controls.cancel):
        with pytest.raises(ConflictError):
            control(service, "shops")

    controls.pause(service, "shops")
    assert service.runs.is_paused("shops")
    assert campaign_detail(service, "shops").next_run_at is None
    controls.resume(service, "shops")
    assert statuses(service) == ["new"]
    assert campaign_detail(service, "shops").next_run_at
    with pytest.raises(NotFoundError):
        controls.pause(service, "none")


def test_cancelling_a_paused_run_frees_the_schedule(service, add_campaign):
    add_campaign()
    controls.start(service, "shops", RunOptions())
    controls.pause(service, "shops")
    controls.cancel(service, "shops")
    assert (statuses(service), service.runs.is_paused("shops")) == (["cancelled"], False)


def test_only_interrupted_runs_are_resumed(service, add_campaign):
    endings = {"a": None, "b": RunStatus.PAUSED, "c": RunStatus.CANCELLED, "d": RunStatus.FAILED}
    for name, ending in endings.items():
        add_campaign(name)
        with foreign_run(service, name, name, offline=True):
            if ending:
                service.runs.end(name, ending)
    with foreign_run(service, "deleted", "deleted"):
        pass

    supervisor.resume_interrupted(service)

    assert statuses(service) == ["starting", "paused", "cancelled", "failed"]
    assert [entry.options for entry in service.queue.entries().values()] == [
        RunOptions(offline=True)
    ]


def test_a_run_that_is_killed_again_and_again_fails_with_an_alert(service, add_campaign):
    add_campaign()
    controls.start(service, "shops", RunOptions())
    for _ in range(supervisor.MAX_CRASHES):
        kill(service, "shops")
        assert statuses(service) == ["interrupted"]
        supervisor.resume_interrupted(service)

    assert statuses(service) == ["failed"]
    assert service.alerts.open_counts() == {"shops": 1}


def test_a_pid_that_another_process_now_has_is_left_alone(service, add_campaign):
    add_campaign()
    service.queue.add("shops", RunOptions())
    service.queue.assign("shops", os.getpid(), psutil.Process().create_time() - 3600)

    controls.cancel(service, "shops")

    assert statuses(service) == ["cancelled"]


def test_a_shutdown_ends_the_processes_and_the_next_start_takes_their_runs_up(
    service, add_campaign
):
    for name in "abc":
        add_campaign(name)
    with supervisor.supervising(service):
        for name in "abc":
            controls.start(service, name, RunOptions())
        with foreign_run(service, "a"):
            processes = [process_for(service, name) for name in "ab"]
            ending = threading.Thread(target=supervisor.stop_background_runs, args=(service,))
            ending.start()
            wait_for(lambda: service.runs.get("going").stop_as == RunStatus.INTERRUPTED)
            processes[0].kill()
            ending.join()

    wait_for(lambda: not any(process.is_running() for process in processes))
    assert statuses(service) == ["interrupted", "queued", "queued"]
    supervisor.resume_interrupted(service)
    assert statuses(service) == ["queued", "starting", "starting"]


def test_a_runner_records_why_it_could_not_begin_and_starts_the_next(service, add_campaign):
    for name in "ab":
        add_campaign(name)
        service.queue.add(name, RunOptions())
    service.queue.assign("a", os.getpid(), psutil.Process().create_time())
    service.campaigns.path("a").write_text("sources: []\n")

    background.run_queued(service, "a")

    assert statuses(service) == ["failed", "starting"]
    assert "sources" in service.runs.latest("a").error


def test_deleting_ends_the_run_and_spares_other_campaigns_and_the_users_file(
    service, add_campaign, published
):
    own_file = add_campaign("a")
    add_campaign("ab")
    leads = [{"lead_id": name, "duplicate_of": f"campaign:{name}/1"} for name in ("a", "ab")]
    with service.warehouse.transaction() as session:
        for name in ("a", "ab"):
            session.append(DEDUPLICATED_LEADS, name, DEDUPLICATED_LEADS.frame(leads))
    controls.start(service, "a", RunOptions())

    deletion.delete_campaign(service, "a")

    assert (service.campaigns.names(), service.queue.entries()) == (["ab"], {})
    kept = published("SELECT campaign, duplicate_of FROM deduplicated_leads ORDER BY lead_id")
    assert kept == [("ab", None), ("ab", "campaign:ab/1")]
    assert published("SELECT campaign, action FROM audit_log") == [("a", "campaign_deleted")]
    assert own_file.exists()


def test_old_uploads_go_unless_a_campaign_may_name_them(service, add_campaign):
    with add_campaign().open("rb") as content:
        used, old, new = (store_upload(service, "a.csv", content).file for _ in range(3))
    add_campaign(sources=[{"file": used}])
    for path in (used, old):
        os.utime(path, (0, 0))

    def left():
        remove_unused_uploads(service)
        return {str(path) for path in service.home.root.resolve().glob("uploads/*/*")}

    service.campaigns.path("broken").write_text("sources: [")
    assert left() == {used, old, new}
    service.campaigns.path("broken").unlink()
    assert left() == {used, new}
