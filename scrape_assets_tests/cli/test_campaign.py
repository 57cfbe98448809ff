import io

import pytest

from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS, LEAD_REVIEWS
from scrape_assets_tests.background_runs import add_campaign, service, slow_start

__all__ = ["add_campaign", "service", "slow_start"]
PLACE = ("--in", "30.2,-97.7")


def test_a_campaign_is_made_from_a_file_a_search_or_a_template(cli, service, tmp_path):
    (tmp_path / "My Shops.csv").write_text("name\nTansy\n")
    assert cli("campaign", "create", "My Shops.csv", "--region", "de").status == 0
    assert cli("campaign", "create", "--find", "dentist", *PLACE, "--name", "teeth").status == 0
    radius = ("--set", "sources.0.radius_km=5")
    assert cli("campaign", "create", "--template", "hotels", *PLACE, *radius).status == 0

    assert service.campaigns.names() == ["hotels-30-2-97-7", "my-shops", "teeth"]
    assert service.campaigns.load("my-shops").region == "DE"
    assert service.campaigns.load("hotels-30-2-97-7").sources[0].radius_km == 5
    assert "dentist in 30.2,-97.7" in cli("campaign", "list").out
    assert "already" in cli("campaign", "create", "My Shops.csv").err
    assert "hotels" in cli("campaign", "templates").out
    assert "dentist" in cli("trades", "DENTAL").out
    assert "plumber" not in cli("trades", "dental").out


@pytest.mark.parametrize("what", [("--find", "hotel"), ("--template", "hotels")])
def test_create_takes_the_options_of_a_search(cli, service, what):
    options = ("--source", "overture", "--source", "osm", "--radius", 3, "--min-confidence", 0)
    assert cli("campaign", "create", *what, *PLACE, *options, "--name", "a").status == 0
    sources = service.campaigns.load("a").sources
    assert [
        (each.source, each.find[0], each.radius_km, each.min_confidence) for each in sources
    ] == [
        ("overture", "hotel", 3, 0),
        ("osm", "hotel", 3, 0),
    ]


def test_keys_are_set_and_unset_and_a_schedule_keeps_its_zone(cli, service, add_campaign, tmp_path):
    add_campaign()
    (tmp_path / "more.csv").write_text("name\nWren\n")
    changes = ("crawl.max_pages=3", "exports.formats=[csv, parquet]", "sources.1.file=more.csv")
    edited = cli("campaign", "edit", "shops", *(f"--set={each}" for each in changes))
    campaign = service.campaigns.load("shops")
    assert "max_pages: 3" in edited.out
    assert campaign.exports.formats == ("csv", "parquet")
    assert campaign.sources[1].file == (tmp_path / "more.csv").resolve()
    cli("campaign", "edit", "shops", "--unset", "crawl.max_pages", "--unset", "sources.0")
    assert service.campaigns.load("shops").crawl.max_pages == 10
    assert service.campaigns.load("shops").sources == campaign.sources[1:]

    cli("campaign", "schedule", "shops", "0 6 * * 1", "--timezone", "Asia/Tokyo")
    assert "22:00 UTC" in cli("campaign", "schedule", "shops", "0 7 * * *").out
    assert "no next run" in cli("campaign", "schedule", "shops", "off").out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("create",), "give a file"),
        (("create", "missing.csv"), "no such file"),
        (("create", "--template", "none", *PLACE), "choose from"),
        (("edit", "shops", "--set", "crawl.max_pages=0"), "crawl.max_pages"),
        (("edit", "shops", "--set", "crawl.pages=1"), "crawl.pages: unknown key"),
        (("edit", "shops", "--unset", "crawl.pages"), "crawl.pages"),
        (("edit", "shops", "--set", "sources.7.sheet=a"), "sources.7.sheet"),
        (("edit", "shops", "--set", "name.x=a"), "name.x"),
        (("edit", "shops", "--set", "name=other"), "cannot be renamed"),
        (("edit", "shops", "--set", "region"), "KEY=VALUE"),
        (("edit", "shops", "--set", "social_hosts=[a"), "social_hosts"),
        (("schedule", "shops", "weekly"), "schedule.cron"),
        (("resume", "shops"), "not paused"),
        (("start", "none"), "no campaign"),
        (("delete", "../shops", "--yes"), "not a campaign slug"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(cli, service, add_campaign, arguments, named):
    add_campaign()
    before = service.campaigns.load("shops")
    result = cli("campaign", *arguments)
    assert (result.status, named in result.err) == (2, True), result.err
    assert (service.campaigns.names(), service.campaigns.load("shops")) == (["shops"], before)


@pytest.mark.usefixtures("slow_start")
def test_the_controls_say_the_status_and_delete_asks_first(cli, service, add_campaign, monkeypatch):
    add_campaign()
    assert cli("campaign", "start", "shops").out == "shops: starting\n"
    assert cli("campaign", "start", "shops").status == 1
    said = [cli("campaign", each, "shops").out.split()[1] for each in ("pause", "resume", "cancel")]
    assert said == ["paused", "starting", "cancelled"]

    for answer, left in (("n", ["shops"]), ("y", [])):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{answer}\n"))
        cli("campaign", "delete", "shops")
        assert service.campaigns.names() == left


def test_reviews_are_listed_and_decided(cli, service, add_campaign):
    add_campaign()
    leads = [
        {"lead_id": name, "name": name.title(), "listing_ids": [f"{name}1"]}
        for name in ("ash", "oak", "elm")
    ]
    pairs = [{"lead_id": "ash", "other_lead_id": other} for other in ("oak", "elm")]
    with service.warehouse.transaction() as session:
        session.append(DEDUPLICATED_LEADS, "shops", DEDUPLICATED_LEADS.frame(leads))
        session.append(LEAD_REVIEWS, "shops", LEAD_REVIEWS.frame(pairs))

    cli("reviews", "merge", "shops", "ash", "oak")
    listed = cli("reviews", "list", "shops").out
    assert ("Oak" in listed, "Elm" in listed) == (False, True)
    cli("reviews", "split", "shops", "ash", "elm")
    decisions = service.warehouse.query("SELECT other_listing_id, decision FROM lead_decisions")
    assert decisions.rows() == [("oak1", "merge"), ("elm1", "split")]
    assert cli("reviews", "list", "none").status == 2
