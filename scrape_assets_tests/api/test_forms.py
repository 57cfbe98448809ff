"""What the dashboard's forms ask, and the words that they get back."""

from datetime import datetime, timedelta

import pytest

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.operations.runs import RunStatus
from scrape_assets.pipeline.listings.files.reader import preview_file
from scrape_assets_tests.background_runs import foreign_run


def test_a_refused_field_is_explained_in_plain_words(api):
    search = {"find": "dentist", "in": "30.2,-97.7"}
    expected = [
        ({**search, "find": []}, "must not be empty"),
        ({**search, "find": " "}, "must not be empty"),
        ({**search, "find": "x" * 201}, "must be at most 200 characters long"),
        ({**search, "radius_km": 0}, "must be more than 0"),
        ({**search, "radius_km": 5000}, "must be at most 1,000"),
        ({**search, "target": 1.5}, "must be a whole number"),
        ({**search, "bbox": [1, 2, None, 4]}, "must be a number"),
        ({**search, "bbox": [3, 2, 1, 4]}, "the box must be west, south, east, north"),
        ({**search, "source": "google"}, "tick “I have read Google's terms”"),
        ({"recipe": "schema-org-directory"}, "enter one under Site"),
    ]
    for source, words in expected:
        reply = api.post("/campaigns", json={"name": "a", "sources": [source]}).json()
        assert words in reply["fields"][0]["message"]
        assert words in reply["detail"]


def test_a_stored_message_keeps_its_flags_and_is_sent_without(api, service, add_campaign):
    file = add_campaign("shops")
    file.write_text("Name,Name\nJo,Tansy\n")
    with pytest.raises(InputError) as refusal:
        preview_file(FileSource(file=file))
    with foreign_run(service, "shops", "going"):
        service.runs.add_message("going", str(refusal.value))
        service.runs.end("going", RunStatus.FAILED, error=str(refusal.value))

    stored = service.runs.get("going").error
    assert stored.startswith(str(file))
    assert "--column name=HEADER" in stored
    words = (
        "shops.csv: two columns, 'Name' and 'Name (2)', could be the business's name."
        " Choose one as Name under Columns"
    )
    run = api.get("/runs/going").json()
    assert (run["error"], run["messages"]) == (words, [words])
    assert api.get("/progress").json()["campaigns"][0]["run"]["error"] == words

    service.campaigns.path("shops").write_text("sources: []\n")
    assert api.get("/campaigns/shops").json()["problem"] == "shops.yaml: sources: must not be empty"


def test_any_words_make_a_free_name(api, add_campaign):
    add_campaign("cafe")
    add_campaign("x" * 63)
    names = {
        "стоматолог Москва": "stomatolog-moskva",
        "牙医 北京": "yayi-beijing",
        "Café": "cafe-2",
        "x" * 99: "x" * 56 + "-2",
        "?!": "campaign",
    }
    for words, name in names.items():
        assert api.get("/names/suggestion", params={"words": words}).json() == name


def test_a_previewed_schedule_is_the_one_that_is_promised(api, add_campaign):
    add_campaign("shops")
    zones = api.get("/time-zones").json()
    assert (zones[0], "Asia/Tokyo" in zones, "Etc/GMT+5" in zones) == ("UTC", True, False)
    schedule = {"cron": "30 7 * * 5", "timezone": "Asia/Tokyo"}
    times = api.post("/schedules/preview", json=schedule).json()
    first, second, third = map(datetime.fromisoformat, times)
    assert f"{first:%a %H:%M %Z}" == "Thu 22:30 UTC"
    assert second - first == third - second == timedelta(days=7)
    assert api.put("/campaigns/shops/schedule", json=schedule).json()["next_run_at"] in times[:2]
    assert api.post("/schedules/preview", json={"cron": "0 0 31 2 *"}).status_code == 422
