from urllib.parse import unquote_plus

import pytest

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.errors import InputError
from scrape_assets.core.settings import Settings
from scrape_assets.pipeline.listings.search import check_search
from scrape_assets_tests.pipeline.listings.search.conftest import names
from scrape_assets_tests.stand_ins.businesses import Business
from scrape_assets_tests.stand_ins.overpass import CLAUSE, Overpass

BUSINESSES = [
    Business("Centre", 0.5),
    Business("Shut", 1, closed=True),
    Business("Corner", 4.5, 4.5),
    Business("Suburb", 0, -10),
    Business("Round Rock", 27, 6),
    Business("Waco", 143, 57),
]


@pytest.fixture
def find(search, web):
    url = Overpass(web, BUSINESSES).url
    return lambda **keys: search({"overpass_url": url}, source="osm", **keys)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, ["Centre", "Corner", "Shut", "Suburb"]),
        ({"radius_km": 5}, ["Centre", "Shut"]),
        ({"places": "30.267, -97.743", "radius_km": 7}, ["Centre", "Corner", "Shut"]),
        ({"places": [], "bbox": "-97.75,30.3,-97.6,30.6"}, ["Corner", "Round Rock"]),
        ({"places": ["Round Rock, TX", "Waco"]}, ["Round Rock", "Waco"]),
        ({"places": ["Waco", "waco tx"], "find": ["dentist", "Dentists"]}, ["Waco"]),
        ({"radius_km": 5, "target": 2}, ["Centre", "Corner", "Shut"]),
        ({"radius_km": 5, "target": 3}, ["Centre", "Corner", "Shut", "Suburb"]),
        (
            {"places": [], "bbox": [-97.75, 30.26, -97.74, 30.28], "target": 2},
            ["Centre", "Corner", "Shut"],
        ),
    ],
)
def test_a_search_finds_what_lies_in_its_area(find, keys, expected):
    assert names(find(**keys)) == expected


def test_a_business_in_two_places_is_given_for_each_but_counted_once(find, told):
    found = find(places=["Austin, TX", "30.27,-97.74"], radius_km=2, target=2, max_radius_km=2)

    queries = [each.query for each in found if each.name == "Centre"]
    assert queries == ["dentist in Austin, TX, US", "dentist in 30.27,-97.74"]
    assert any("target of 2 was not reached" in line for line in told)


def test_rings_stop_at_the_limit_and_ask_for_no_ground_twice(find, web, told):
    assert "Waco" not in names(find(radius_km=5, target=99, max_radius_km=50))
    assert "Found 4 open businesses within 50 km of Austin, TX, US" in told

    boxes = [
        [float(edge) for edge in box.split(",")]
        for request in web.log
        for filters, box in CLAUSE.findall(unquote_plus(request.body.decode()))
        if "amenity" in filters
    ]
    souths, wests, norths, easts = zip(*boxes, strict=True)
    asked = sum((north - south) * (east - west) for south, west, north, east in boxes)
    assert asked == pytest.approx((max(norths) - min(souths)) * (max(easts) - min(wests)))


def test_the_places_country_is_assumed_unless_the_phone_is_foreign(search, web):
    businesses = [
        Business("Here", phone="512 555 0142"),
        Business("There", phone="+52 867 555 0100"),
    ]
    found = search({"overpass_url": Overpass(web, businesses).url}, source="osm")
    assert [each.country for each in found] == ["US", None]


GOOGLE = {"source": "google", "accept_google_terms": True}


@pytest.mark.parametrize(
    ("keys", "settings", "message"),
    [
        ({"find": "?!"}, {}, "has no word to search for"),
        ({"min_confidence": 50}, {}, "min_confidence"),
        ({"in": "Springfield"}, {}, "ambiguous.*Springfield, MO, US.*Springfield, IL, US"),
        ({"in": "-97.7,30.2"}, {}, "latitude, then the longitude"),
        ({"in": []}, {}, "needs a place"),
        ({"bbox": "1,2,3"}, {}, "four numbers"),
        ({"bbox": [3, 2, 1, 4]}, {}, "west, south, east, north"),
        ({"bbox": "nan,2,3,4"}, {}, "west, south, east, north"),
        ({"bbox": [-180, -90, 180, 90]}, {}, "3000 km across"),
        ({"radius_km": 0}, {}, "radius_km"),
        ({"source": "google"}, {"google_places_key": "k"}, "--accept-google-terms"),
        (GOOGLE, {}, "needs your API key in SCRAPE_ASSETS_GOOGLE_PLACES_KEY"),
        (GOOGLE, {"google_places_key": "“key”"}, "characters that no API key has"),
        (GOOGLE, {"google_places_url": "ftp://x"}, "GOOGLE_PLACES_URL must be a URL"),
        ({"source": "osm"}, {"overpass_url": "http://[::1"}, "OVERPASS_URL must be a URL"),
        ({"geocoder": "nominatim"}, {"nominatim_url": "here"}, "NOMINATIM_URL must be a URL"),
        ({}, {"overture_url": "places.parquet"}, "places.parquet does not exist"),
    ],
)
def test_a_wrong_search_is_refused_before_it_starts(keys, settings, message):
    def check():
        fields = {"name": "a", "sources": [{"find": "dentist", "in": "Austin, TX", **keys}]}
        [source] = parse_campaign(fields).sources
        check_search(source, region=None, settings=Settings(**settings))

    with pytest.raises(InputError, match=message):
        check()


def test_a_search_has_a_title_and_survives_being_saved():
    fields = {"find": ["dentist", "vet"], "in": 78701, "bbox": "-97.9 30.1 -97.6 30.5"}
    campaign = parse_campaign({"name": "a", "sources": [fields]})
    assert campaign.sources[0].title == "dentist and vet in 78701 and -97.9,30.1,-97.6,30.5"
    assert parse_campaign(campaign.model_dump(mode="json")) == campaign
