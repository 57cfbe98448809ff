"""The code location and the launcher of `ui`, with real processes for the runs."""

from functools import partial

import dagster as dg
import psutil
import pytest
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster_graphql.test.utils import execute_dagster_graphql

from scrape_assets.operations.dagster_names import LOCATION, PARTITION_SETS, REPOSITORY
from scrape_assets.operations.runs import RunStatus
from scrape_assets.orchestration import extensions
from scrape_assets.orchestration.instance import open_instance
from scrape_assets.orchestration.location import InThisProcess
from scrape_assets.pipeline.recipes.files import CampaignKind
from scrape_assets.service import controls
from scrape_assets.service.dagster_link import (
    _LAUNCH,
    _RELOAD,
    _REPOSITORY,
    _SCHEDULES,
    _STOP,
    DagsterLink,
)
from scrape_assets_tests.background_runs import add_campaign, service, slow_start
from scrape_assets_tests.conftest import wait_for

__all__ = ["add_campaign", "service", "slow_start"]
Status = dg.DagsterRunStatus


@pytest.fixture
def workspace(service):
    with (
        open_instance(service.home) as instance,
        WorkspaceProcessContext(instance, InThisProcess()) as context,
    ):
        yield context


@pytest.fixture
def never_begins(slow_start, monkeypatch):
    monkeypatch.setattr(extensions, "_RUNNER", "slow_runner")


def ask(workspace, query, **variables):
    return execute_dagster_graphql(workspace.create_request_context(), query, variables).data


def launch(workspace):
    """Queue a run of `shops`, and launch it as the daemon would."""
    run = {
        "selector": {**_REPOSITORY, "jobName": "build_leads"},
        "executionMetadata": {"tags": [{"key": "dagster/partition", "value": "shops"}]},
    }
    ask(
        workspace,
        _LAUNCH,
        of=_REPOSITORY,
        set=PARTITION_SETS[CampaignKind.LEADS],
        key="shops",
        run=run,
    )
    (run_id,) = workspace.instance.get_run_ids()
    workspace.instance.launch_run(run_id, workspace.create_request_context())
    return run_id


def ending(workspace, run_id):
    wait_for(lambda: run_id not in extensions.CampaignLauncher._processes, 120)
    wait_for(lambda: workspace.instance.get_run_by_id(run_id).is_finished)
    return workspace.instance.get_run_by_id(run_id).status


def test_a_new_schedule_is_loaded_without_a_code_server(workspace, add_campaign):
    def schedules():
        location = workspace.create_request_context().get_code_location(LOCATION)
        return [each.name for each in location.get_repository(REPOSITORY).get_schedules()]

    assert schedules() == []
    add_campaign(schedule={"cron": "0 6 * * *"})
    ask(workspace, _RELOAD, name=LOCATION)
    assert schedules() == ["shops_schedule"]
    assert not [each for each in psutil.Process().children() if "grpc" in each.cmdline()]


def test_a_schedule_that_is_switched_off_and_at_once_on_again_runs(
    workspace, add_campaign, service, monkeypatch
):
    def state():
        (schedule,) = ask(workspace, _SCHEDULES, of=_REPOSITORY)["schedulesOrError"]["results"]
        return schedule["scheduleState"]

    link = DagsterLink(service)
    monkeypatch.setattr(link, "_ask", partial(ask, workspace))
    add_campaign(schedule={"cron": "0 6 * * *"})
    link.keep_in_step()
    ask(workspace, _STOP, id=state()["id"])
    controls.resume(service, "shops")
    assert state()["status"] == "STOPPED"
    for _ in range(20):
        link.keep_in_step()
    assert state()["status"] == "RUNNING"


def test_a_launched_run_keeps_to_the_environments_data_folder(
    workspace, add_campaign, service, tmp_path
):
    add_campaign()
    (tmp_path / ".env").write_text(f"SCRAPE_ASSETS_HOME={tmp_path / 'other'}\n")
    assert ending(workspace, launch(workspace)) == Status.SUCCESS
    assert service.runs.latest("shops").status == RunStatus.SUCCEEDED
    assert not (tmp_path / "other").exists()


@pytest.mark.usefixtures("never_begins")
def test_a_run_is_terminated_before_it_has_begun(workspace, add_campaign):
    add_campaign()
    run_id = launch(workspace)
    assert workspace.instance.run_launcher.terminate(run_id)
    assert ending(workspace, run_id) == Status.CANCELED


@pytest.mark.usefixtures("never_begins")
def test_a_run_whose_process_is_killed_has_failed(workspace, add_campaign):
    add_campaign()
    run_id = launch(workspace)
    extensions.CampaignLauncher._processes[run_id].kill()
    assert ending(workspace, run_id) == Status.FAILURE
