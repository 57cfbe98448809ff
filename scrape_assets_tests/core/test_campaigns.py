from datetime import UTC, datetime
from pathlib import Path

import pytest

from scrape_assets.core.campaign.model import parse_campaign, slug_from
from scrape_assets.core.campaign.options import Schedule
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError, NotFoundError

CLEAN = "region: DE\nsources:\n  - file: bäcker.csv\nschedule:\n  cron: 0 6 * * 1\n"
SOURCES = "sources: [{file: a.csv}]\n"


def load(home, content):
    data = content.encode() if isinstance(content, str) else content
    (home.folder("campaigns") / "shops.yaml").write_bytes(data)
    return Campaigns(home).load("shops")


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.encode("utf-8-sig"), id="bom"),
        pytest.param(CLEAN.encode("utf-16"), id="utf-16"),
        pytest.param(CLEAN.encode("cp1252"), id="windows"),
        pytest.param(CLEAN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN.replace("  ", "\xa0 ").replace(": ", ":\xa0"), id="pasted-from-a-page"),
        pytest.param(CLEAN.replace("DE", "de"), id="lower-case-region"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_campaign(home, saved):
    assert load(home, saved) == load(home, CLEAN)


def test_the_region_gives_the_code_page(home):
    campaign = load(home, "sources: [{find: piekarnia, in: Łódź}]\nregion: PL".encode("cp1250"))
    assert campaign.sources[0].places == ("Łódź",)


def test_a_relative_path_starts_at_the_campaign_file(home):
    assert load(home, CLEAN).sources[0].file == home.root / "campaigns" / "bäcker.csv"


def test_norway_is_not_false(home):
    assert load(home, SOURCES + "region: NO").region == "NO"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "mapping with a `sources` key"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "save it as UTF-8"),
        (CLEAN.encode() + b"# caf\xe9\n", "save it as UTF-8"),
        ("sources: [", "line 1: not valid YAML"),
        ("crawl:\n\tmax_pages: 3", "line 2: not valid YAML: indent with spaces"),
        ("region: US", "sources: is needed"),
        ("sources: [{path: a.csv}]", "sources.0: needs one of the keys file"),
        (SOURCES + "regoin: US", "regoin: unknown key"),
        (SOURCES + "region: Texas", "region: 'Texas' is not a two-letter country code"),
        (SOURCES + "region: US\nregion: DE", "line 3: .* 'region' is given twice"),
        (SOURCES + "name: other", "must be 'shops'"),
        (SOURCES + "crawl: {max_pages: 0}", "crawl.max_pages"),
        (SOURCES + "schedule: {cron: weekly}", "schedule.cron: needs five fields"),
        (SOURCES + "schedule: {cron: 99 6 * * 1}", "schedule.cron: is not a cron"),
        (SOURCES + "schedule:\n  cron: */5 * * * *", "line 3: .* must be in quotes"),
        (SOURCES + "schedule: {cron: 0 6 * * 1, timezone: Mars}", "schedule.timezone"),
        (SOURCES + "name: !!python/object/apply:os.getcwd []", "not valid YAML"),
        pytest.param("#" * 1_000_001, "is over 1,000,000 bytes", id="huge"),
        pytest.param("a: " + "[" * 5000, "not valid YAML", id="deep"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(home, content, message):
    with pytest.raises(InputError, match=message):
        load(home, content)


def test_a_saved_campaign_loads_unchanged(home):
    sources = [{"file": Path("/data/a.csv")}, {"find": "dentist", "in": "Austin, TX"}]
    campaign = parse_campaign({"name": "2026", "region": "NO", "sources": sources})
    Campaigns(home).save(campaign)
    assert Campaigns(home).load("2026") == campaign
    assert Campaigns(home).names() == ["2026"]


@pytest.mark.parametrize("slug", ["../shops", "Shops", "-a", "a" * 64, "a\n", ""])
def test_a_bad_slug_never_becomes_a_path(home, slug):
    with pytest.raises(InputError, match="not a campaign slug"):
        Campaigns(home).load(slug)


def test_an_unknown_campaign_is_not_found(home):
    with pytest.raises(NotFoundError, match="no campaign named 'shops'"):
        Campaigns(home).load("shops")


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Zahnärzte München (1)", "zahnarzte-munchen-1"),
        ("gosom_cyprus_2024", "gosom_cyprus_2024"),
        ("_" + "a" * 80, "a" * 63),
    ],
)
def test_default_slugs(text, slug):
    assert slug_from(text) == slug


def test_a_schedule_follows_its_zone_across_the_clock_change():
    schedule = Schedule(cron="0 6 * * *", timezone="Europe/Berlin")
    winter = schedule.next_after(datetime(2026, 3, 28, tzinfo=UTC))
    summer = schedule.next_after(winter)
    assert (winter.hour, summer.hour) == (5, 4)
