"""The tutorial and the README's first screen, typed as they stand, print what they show."""

import csv
import io
import re
import tarfile

import httpx
import pytest
from pyrage import passphrase as rage

from scrape_assets.api.server import DEFAULT_PORT
from scrape_assets.cli import progress
from scrape_assets_tests.keyboard import WORDS
from scrape_assets_tests.table_reference import ROOT
from scrape_assets_tests.tutorial_steps import Terminal, login_link, steps_in, weeks
from scrape_assets_tests.tutorial_world import tutorial_world

pytestmark = pytest.mark.no_cover

# A terminal shows these on one line, which it redraws and then clears.
PROGRESS = re.compile(rf"^(Starting|{'|'.join(progress._DOING.values())})(: .*)?\n", re.MULTILINE)
TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d")


def shows(shown, output):
    """Whether `shown` is all of `output`, in order, but for times and what `...` stands for."""

    def lines(text):
        return [TIME.sub("TIME", line.rstrip()) + "\n" for line in text.splitlines()]

    pattern = "".join(
        r"(?:.*\n)+" if line == "...\n" else ".+".join(map(re.escape, line.split("...")))
        for line in lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(lines(PROGRESS.sub("", output)))))


def check(step, output, folder):
    output = output.replace(str(folder), "/home/you")
    assert shows(step.shown, output), f"$ {step.command}\n{output}"


def emails_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sorted((row["Company name"], row["Email"]) for row in csv.DictReader(file))


@pytest.fixture
def world(tmp_path):
    with tutorial_world(tmp_path) as served:
        yield served


@pytest.fixture
def terminal(world, tmp_path):
    with Terminal(tmp_path, world.environment) as opened:
        yield opened


@pytest.mark.parametrize(
    ("shown", "is_right"),
    [
        ("one\ntwo at 2020-01-01 00:00\nthree\n", True),
        ("o...\n...\n", True),
        ("...\nthree\n", True),
        ("one\nthree\n", False),
        ("one\n", False),
        ("on\n...\n", False),
        ("...\nthree\n...\n", False),
    ],
)
def test_only_marked_gaps_and_times_may_differ(shown, is_right):
    assert shows(shown, "Crawling sites: 1 of 2\none\ntwo at 2026-03-02 12:00\nthree\n") == is_right


def test_two_weeks_go_as_the_tutorial_and_the_readme_show(world, terminal, tmp_path):
    first_week, second_week = weeks()
    readme = steps_in((ROOT / "README.md").read_text("utf-8"))
    assert readme
    outputs = {}
    for step in (*first_week, *readme):
        if not step.is_ui:
            # The README begins with the tutorial's search, which is not run twice.
            if step.command not in outputs:
                outputs[step.command] = terminal.run(step.command)
            check(step, outputs[step.command], tmp_path)
    world.begin_second_week()
    for step in second_week:
        check(step, terminal.run(step.command), tmp_path)

    first_file = emails_in(tmp_path / "week-1.csv")
    assert ("Juniper Dental", "care@juniper.example") in first_file
    assert ("Bittern Smiles", "office@bittern.example") in first_file
    assert emails_in(tmp_path / "week-2.csv") == [
        ("Bittern Smiles", "owen@bittern.example"),
        ("Kestrel Dental", "hello@kestrel.example"),
        ("Linnet Dental", "info@linnet.example"),
        ("Tansy Dental Care", "info@tansy.example"),
    ]
    assert all("you@agency.example" in each.headers["user-agent"] for each in world.web.log)
    archive = rage.decrypt((tmp_path / "leads.tar.gz.age").read_bytes(), WORDS)
    with tarfile.open(fileobj=io.BytesIO(archive)) as backup:
        assert any(name.endswith("campaigns/dentists.yaml") for name in backup.getnames())


@pytest.mark.slow
def test_the_dashboard_answers_while_the_reader_goes_on(world, terminal, tmp_path):
    first_week, second_week = weeks()
    for step in first_week:
        output = terminal.run(step.command)
        if step.is_ui:
            link = httpx.URL(login_link(output))
            # It takes another port if the usual one is busy.
            output = output.replace(f":{link.port}/", f":{DEFAULT_PORT}/")
        check(step, output, tmp_path)
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as browser:
        assert '<div id="root">' in browser.get(link).text
        assert "Avocet Dental" in browser.get(link.join("/api/campaigns/dentists/leads")).text
        world.begin_second_week()
        for step in second_week:
            check(step, terminal.run(step.command), tmp_path)
        assert "Kestrel Dental" in browser.get(link.join("/api/campaigns/dentists/leads")).text
        assert browser.get(link.join("/api/campaigns/dentists")).json()["next_run_at"]
