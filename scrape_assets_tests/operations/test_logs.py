import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.choices import Level
from scrape_assets.core.errors import InputError
from scrape_assets.core.settings import Settings
from scrape_assets.operations import logs
from scrape_assets.operations.logs import Log, LogSearch
from scrape_assets.operations.token import api_token
from scrape_assets.pipeline.listings.files.reader import read_listings


def messages(**search):
    return [line.message for line in Log(Settings()).search(LogSearch(**search))]


def test_lines_are_found_by_words_campaign_run_and_level(cli):
    log = Log(Settings())
    log.write("run_started", "Größe one", "a", "r1")
    log.write("run_failed", "two\nlines", "a", "r2", level=Level.ERROR)
    log.write("alert_raised", "three", "b", level=Level.WARNING)

    assert messages(q="RUN_ grösse") == messages(run_id="r1") == ["Größe one"]
    assert messages(campaign="a", limit=1) == messages(level="error") == ["two\nlines"]
    assert messages(level="warning") == ["three", "two\nlines"]
    assert cli("logs", "one").out.endswith("a r1 run_started: Größe one\n")
    printed = cli("logs", "--campaign", "a", "--json").out.splitlines()
    assert [json.loads(line)["run_id"] for line in printed] == ["r1", "r2"]


def test_files_rotate_within_their_bound_and_writers_lose_nothing(monkeypatch, home):
    monkeypatch.setattr(logs, "FILE_BYTES", 2000)
    log = Log(Settings())
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: log.write("count", str(number)), range(40)))
    assert sorted(map(int, messages())) == list(range(40))

    for number in range(40, 140):
        log.write("count", str(number))
    kept = list(map(int, messages()))
    assert 50 < len(kept) < 100
    assert kept == list(range(139, 139 - len(kept), -1))
    assert len(list((home.root / "logs").iterdir())) == logs.FILES


def test_half_a_line_spoils_no_other(home):
    (home.folder("logs") / "events.jsonl").write_bytes(b'{"at": "20\xc3')
    Log(Settings()).write("after", "the disk was full")
    assert messages() == ["the disk was full"]


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("key sesame refused", "key [hidden] refused"),
        ("via http://me:p@ss@proxy.example/", "via http://[hidden]@proxy.example/"),
        ("https://a.example/x?key=1 failed", "https://a.example/x?[hidden] failed"),
        ("Jo.O'Neil@tansy.example, +44 20 7946 0018.", "[hidden], [hidden]."),
        ("1,204 of 20000 rows on 2026-01-02", "1,204 of 20000 rows on 2026-01-02"),
        ("half \ud800", "half ?"),
    ],
)
def test_secrets_and_contacts_are_kept_out(text, logged):
    settings = Settings(google_places_key="sesame")
    Log(settings).write("event", f"{api_token(settings)} {text}")
    assert messages() == [f"[hidden] {logged}"]


@pytest.mark.parametrize(
    "number",
    [
        *("(512) 555-0101", "512-555-0101", "512.555.0101", "1-800-555-0101", "5125550101"),
        *("020 7946 0018", "01.99.00.12.34", "030/23125000", "612 34 56 78", "(11) 95555-0101"),
    ],
)
def test_a_national_number_that_an_error_quotes_is_masked(tmp_path, number):
    path = tmp_path / "headless.csv"
    path.write_text(f"Okapi,{number}\n")
    with pytest.raises(InputError, match=re.escape(number)) as refusal:
        read_listings(FileSource(file=path))
    assert "(found 'Okapi', '[hidden]')" in logs.masked(str(refusal.value), [])


@pytest.mark.parametrize(
    "text",
    [
        "on 2026-01-02 10:15:00, 02.01.2026 or 01/02/2026, release 2026-02-18.0",
        "1,204,000,000 bytes, 1500000000 in all (line 1001, 1002), years 2020-2026",
        "run 12345678-1234-4123-8123-123456789012, lead-0123456789012345, co-20260102-101010.csv",
        "192.168.100.200:8080, box -97.938383,30.098659 and 30.2672 97.7431, zip 01999-1234",
    ],
)
def test_dates_counts_and_ids_are_not_taken_for_numbers(text):
    assert logs.masked(text, []) == text
