import sqlite3
from contextlib import closing

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import StoreError
from scrape_assets.core.sqlite import dropping_damaged
from scrape_assets.operations.runs import RunStatus, RunStore

REFRESH = RunOptions(refresh=True)


@pytest.fixture
def runs(home):
    return RunStore(home)


@pytest.mark.parametrize(
    ("ended", "options", "resumes"),
    [
        (None, REFRESH, True),
        (RunStatus.PAUSED, REFRESH, True),
        (RunStatus.CANCELLED, REFRESH, True),
        (RunStatus.PAUSED, RunOptions(), False),
        (RunStatus.SUCCEEDED, REFRESH, False),
        (RunStatus.FAILED, REFRESH, False),
    ],
)
def test_the_same_command_resumes_an_unfinished_run(runs, ended, options, resumes):
    first = runs.begin("one", "shops", REFRESH)
    if ended:
        runs.end("one", ended)
    second = runs.begin("two", "shops", options)
    assert (second.first_started_at == first.started_at) is resumes
    assert runs.get("one").status == (ended or RunStatus.INTERRUPTED)


def test_a_run_is_alive_only_while_its_campaign_is_held(runs, home):
    with Campaigns(home).running("shops"):
        runs.begin("one", "shops", RunOptions())
        runs.mark_dead_runs()
        assert runs.latest("shops").status == RunStatus.RUNNING
    runs.mark_dead_runs()
    assert runs.latest("shops").status == RunStatus.INTERRUPTED


def test_progress_gives_the_time_left(runs):
    runs.begin("one", "shops", RunOptions())
    assert runs.get("one").seconds_left is None
    runs.advance("one", "contact_pages", 100, 500, 8.0)
    assert runs.get("one").seconds_left == 50


def test_a_newer_format_is_refused_and_left_as_it_is(runs, home):
    runs.begin("one", "shops", RunOptions())
    path = home.folder("state") / "state.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer"):
        runs.begin("two", "shops", RunOptions())
    assert path.read_bytes() == before


def test_a_damaged_state_file_is_named_and_never_dropped_like_a_cache(runs, home):
    (path := home.root / "state/state.sqlite").write_bytes(b"x" * 5000)
    with pytest.raises(StoreError, match=r"state\.sqlite is damaged"):
        dropping_damaged(lambda: runs.add_message("one", "Crawling"))
    assert path.read_bytes() == b"x" * 5000
