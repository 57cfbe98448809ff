"""Bad input is refused before a run starts: exit status 2 and one message that names the cause."""

import subprocess
import sys

import pytest

from scrape_assets.core.campaign.store import Campaigns


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "shops.csv").write_text("name,city\nTansy Tea Rooms,Eastmere\n")
    (tmp_path / "broken.yaml").write_text("sources: [{file: shops.csv}]\nregoin: GB\n")
    (tmp_path / "lost.yaml").write_text("sources: [{file: gone.csv}]\n")
    (tmp_path / "photo.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run"], "give a listings file"),
        (["run", "gone.csv"], "gone.csv"),
        (["run", "photo.csv"], "photo.csv"),
        (["run", "caf\udce9.csv"], "this locale's encoding"),
        (["run", "nobody"], "no file and no campaign named 'nobody'"),
        (["run", "gone.yaml"], "gone.yaml"),
        (["run", "broken.yaml"], "regoin: unknown key"),
        (["run", "lost.yaml"], "gone.csv"),
        (["run", "shops.csv", "--name", "My Shops"], "not a campaign slug"),
        (["run", "shops.csv", "--name", "../shops"], "not a campaign slug"),
        (["run", "shops.csv", "--region", "Texas"], "two-letter country code"),
        (["run", "shops.csv", "--column", "name"], "FIELD=HEADER"),
        (["run", "shops.csv", "--find", "dentist"], "not both"),
        (["run", "--find", "dentist"], "needs a place"),
        (["run", "--find", "dentits", "--in", "Austin, TX"], "dentist"),
        (["run", "--find", "dentist", "--in", "Austin, TX", "--source", "bing"], "source"),
        (["sql", " "], "empty"),
    ],
    ids=ascii,
)
def test_one_message_and_no_campaign(cli, home, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("Error: ")
    assert cause in result.err
    assert len(result.err.splitlines()) == 1
    assert Campaigns(home).names() == []


def test_a_bad_setting_is_bad_input(cli, monkeypatch):
    monkeypatch.setenv("SCRAPE_ASSETS_SITE_DEADLINE", "soon")
    result = cli("run", "shops.csv")
    assert result.status == 2
    assert "SCRAPE_ASSETS_SITE_DEADLINE" in result.err


def test_a_data_folder_that_cannot_be_made_fails_clearly(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("SCRAPE_ASSETS_HOME", str(tmp_path / "shops.csv" / "home"))
    result = cli("run", "shops.csv")
    assert result.status == 1
    assert "cannot use the data folder" in result.err


@pytest.mark.parametrize("command", [[], ["run"], ["export"], ["campaign", "create"], ["logs"]])
def test_help_loads_no_heavy_library(command):
    script = (
        "import sys; from scrape_assets.cli.app import app; app(standalone_mode=False);"
        "sys.exit(' '.join({'dagster', 'duckdb', 'polars'} & set(sys.modules)) or 0)"
    )
    shown = subprocess.run(
        [sys.executable, "-c", script, *command, "--help"], capture_output=True, text=True
    )
    assert (shown.stderr, "Usage:" in shown.stdout) == ("", True)
