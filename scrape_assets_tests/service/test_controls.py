import os
import threading
from types import SimpleNamespace

import psutil
import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import BusyError, ConflictError, NotFoundError
from scrape_assets.operations.run_queue import DAEMON_LOCK, Launcher
from scrape_assets.operations.runs import RunStatus
from scrape_assets.service import controls, deletion, supervisor
from scrape_assets.service.detached_run import run_when_due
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
    (entry,) = store.queue.wanted(slug)
    return entry.process


def kill(store, slug):
    (entry,) = store.queue.wanted(slug)
    entry.process.kill()
    wait_for(lambda: entry.process is None)


def take_slots(store):
    """As each waiting process does, here the newest first."""
    for entry in reversed(store.queue.wanted()):
        store.activity.take_slot(entry.run_id, store.settings.max_runs)
    return statuses(store)


def test_only_max_runs_go_at_once_and_the_oldest_waiting_one_is_next(service, add_campaign):
    for name in "adcb":
        add_campaign(name)
        controls.start(service, name, RunOptions())
    assert statuses(service) == ["starting", "queued", "queued", "starting"]

    controls.pause(service, "a")
    assert take_slots(service) == ["paused", "queued", "starting", "starting"]
    controls.cancel(service, "b")
    assert take_slots(service) == ["paused", "cancelled", "starting", "starting"]


def test_runs_of_every_launcher_count_against_the_limit(service, add_campaign):
    for name in "abc":
        add_campaign(name)
    service.queue.add("typed", "b", RunOptions(), Launcher.TERMINAL, psutil.Process())
    with foreign_run(service, "a"):
        controls.start(service, "c", RunOptions())
        assert take_slots(service) == ["running", "starting", "queued"]
        controls.pause(service, "b")
        assert take_slots(service) == ["running", "paused", "starting"]


def test_with_a_daemon_no_process_is_started_and_without_one_the_run_is_not_stranded(
    service, add_campaign
):
    add_campaign()
    with service.home.lock(DAEMON_LOCK):
        controls.start(service, "shops", RunOptions(refresh=True))
        supervisor.resume_interrupted(service)
    assert [(each.launcher, each.pid) for each in service.queue.wanted()] == [("ui", None)]

    supervisor.resume_interrupted(service)

    (entry,) = service.queue.wanted()
    assert (entry.launcher, entry.options.refresh) == ("detached", True)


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
        assert take_slots(service) == ["starting"]

    assert service.queue.wanted("shops")[0].options == RunOptions(refresh=True)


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
    assert [entry.options for entry in service.queue.wanted()] == [RunOptions(offline=True)]


def test_a_run_that_is_killed_again_and_again_fails_with_an_alert(service, add_campaign):
    add_campaign()
    controls.start(service, "shops", RunOptions())
    for _ in range(supervisor.MAX_CRASHES):
        kill(service, "shops")
        assert statuses(service) == ["interrupted"]
        supervisor.resume_interrupted(service)

    assert statuses(service) == ["failed"]
    assert service.alerts.open_counts() == {"shops": 1}


def test_a_pid_that_another_process_now_has_is_not_taken_for_the_run(service, add_campaign):
    add_campaign()
    earlier = SimpleNamespace(pid=os.getpid(), create_time=lambda: 1.0)
    service.queue.add("old", "shops", RunOptions(), Launcher.DETACHED, earlier)
    assert statuses(service) == ["interrupted"]


def test_a_shutdown_interrupts_detached_runs_and_the_next_start_takes_them_up(
    service, add_campaign
):
    for name in "abc":
        add_campaign(name)
    controls.start(service, "b", RunOptions())
    with foreign_run(service, "c", "typed"):
        with foreign_run(service, "a", is_detached=True):
            ending = threading.Thread(target=supervisor.stop_background_runs, args=(service,))
            ending.start()
            wait_for(lambda: service.runs.get("going").stop_as == RunStatus.INTERRUPTED)
        ending.join()
        assert statuses(service) == ["interrupted", "interrupted", "running"]
        supervisor.resume_interrupted(service)
        assert statuses(service) == ["starting", "queued", "running"]


def test_a_detached_run_records_why_it_could_not_begin(service, add_campaign):
    add_campaign()
    service.queue.add("one", "shops", RunOptions(), Launcher.DETACHED, psutil.Process())
    service.campaigns.path("shops").write_text("sources: []\n")

    run_when_due(service.settings, "one")

    assert statuses(service) == ["failed"]
    assert "sources" in service.runs.latest("shops").error
    assert service.alerts.open_counts() == {"shops": 1}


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

    assert (service.campaigns.names(), service.queue.wanted()) == (["ab"], [])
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
