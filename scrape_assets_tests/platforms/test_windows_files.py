"""The single rules for files and processes, under Windows' own."""

import io
import os
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

from scrape_assets.core import files
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.core.files import FileInUseError, remove_folder, replacing
from scrape_assets.core.processes import start_module
from scrape_assets.core.settings import Settings
from scrape_assets.operations import logs
from scrape_assets.operations.relocation import relocate
from scrape_assets.operations.runs import RunStatus
from scrape_assets.operations.uploads import Uploads
from scrape_assets.pipeline.exports.files import attribution_path, place_export
from scrape_assets.service import dagster_ui
from scrape_assets_tests.background_runs import add_campaign, service
from scrape_assets_tests.conftest import wait_for

__all__ = ["add_campaign", "service"]
pytestmark = pytest.mark.usefixtures("windows")


@pytest.fixture
def old(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (path := folder / "leads.csv").write_text("old")
    return path


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Gives the name of a module with the given source, which a new process can run."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    def write(source):
        (tmp_path / "program.py").write_text(source, "utf-8")
        return "program"

    return write


def rewrite(path, **options):
    with replacing(path, **options) as draft:
        draft.write_text("new")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("is_copy", [False, True])
def test_read_only_files_and_drafts_give_way(old, is_copy):
    old.chmod(0o444)
    old.with_name(".leads.csv.partial").touch(mode=0o444)
    rewrite(old, is_copy=is_copy)
    assert (contents(old.parent), old.stat().st_mode & 0o777) == ({"leads.csv": "new"}, 0o444)
    remove_folder(old.parent)
    assert not old.parent.exists()


@pytest.mark.parametrize("is_copy", [False, True])
def test_a_file_that_stays_open_is_named_and_left_as_it_was(old, is_copy):
    old.chmod(0o444)
    with old.open("rb"), pytest.raises(FileInUseError) as refused:
        rewrite(old, is_copy=is_copy)
    assert refused.value.filename == str(old)
    assert (contents(old.parent), old.stat().st_mode & 0o777) == ({"leads.csv": "old"}, 0o444)


def test_a_passing_reader_is_waited_for(old, monkeypatch):
    monkeypatch.setattr(files, "_PATIENCE_SECONDS", 60)
    threading.Timer(0.2, old.open("rb").close).start()
    rewrite(old)
    assert old.read_text() == "new"


def test_a_copy_that_a_kill_left_aside_is_deleted(old):
    old.with_name(".leads.csv.0123.partial").touch(mode=0o444)
    rewrite(old, is_copy=True)
    assert contents(old.parent) == {"leads.csv": "new"}


def test_an_export_that_has_to_stay_keeps_its_credits(old):
    attribution_path(old).write_text("credits")
    recorded = []
    with old.open("rb"), pytest.raises(FileInUseError):
        place_export(old, 0, lambda file: None, [], recorded.append)
    assert (sorted(contents(old.parent).values()), recorded) == (["credits", "old"], [])


def test_a_log_that_is_open_grows_and_loses_no_line(home, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 1)
    log = logs.Log(Settings())
    for message in "12":
        log.write("test", message)
    with (home.root / "logs" / "events.jsonl").open("rb"):
        for message in "34567":
            log.write("test", message)
    log.write("test", "8")
    assert "".join(line.message for line in log.search(logs.LogSearch())) == "87654321"


def test_no_file_is_named_for_a_device(home, monkeypatch):
    assert Uploads(home).add("AUX.csv", io.BytesIO()).name == "upload-AUX.csv"
    monkeypatch.setattr("sys.platform", "win32")
    assert Campaigns(home).path("conference").name == "conference.yaml"
    with pytest.raises(InputError, match="Windows keeps the name 'con'"):
        Campaigns(home).path("con")


def test_a_folder_from_windows_finds_its_uploads_here(home):
    upload = Uploads(home).add("shops.csv", io.BytesIO(), "abc")
    campaign = home.folder("campaigns") / "shops.yaml"
    campaign.write_text(r"sources: [file: 'C:\Users\Zoe\data\uploads\abc\shops.csv']")
    relocate(home, [Path(r"C:\Users\Zoe\data")], home.root)
    assert Campaigns(home).load("shops").sources[0].file == upload


def test_a_child_is_out_of_reach_of_ctrl_c_and_shares_its_input_with_none(module):
    program = module(
        "import os\n"
        "from scrape_assets.core.processes import take_input\n"
        "pipe = take_input()\n"
        "print(os.getpgrp() == os.getpid(), os.read(0, 9), pipe.read())"
    )
    child = start_module(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.communicate(b"job")[0] == b"True b'' b'job'\n"


def test_dagsters_log_can_be_replaced_and_its_killed_run_is_no_crash(
    service, add_campaign, module, monkeypatch
):
    add_campaign()
    program = module(
        "import time\n"
        "from scrape_assets.operations.store import Store\n"
        "from scrape_assets_tests.background_runs import foreign_run\n"
        "with foreign_run(Store(), 'shops'):\n"
        "    print('Łódź', flush=True)\n"
        "    time.sleep(300)"
    )
    monkeypatch.setattr(dagster_ui, "_SERVER", program)
    with dagster_ui.dagster_services(service, 0, "") as dagster:
        wait_for(lambda: dagster.log.read_text("utf-8") == "Łódź\n")
        rewrite(dagster.log)
    assert not psutil.pid_exists(dagster.process.pid)
    run = service.runs.latest("shops")
    assert (run.status, run.stop_as) == (RunStatus.INTERRUPTED, RunStatus.INTERRUPTED)
