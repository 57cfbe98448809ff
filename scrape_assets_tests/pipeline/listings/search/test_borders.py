import pytest

from scrape_assets.core.errors import InputError
from scrape_assets_tests.pipeline.listings.search.conftest import names
from scrape_assets_tests.stand_ins.businesses import Business
from scrape_assets_tests.stand_ins.overpass import Overpass
from scrape_assets_tests.stand_ins.overture import BUCKET, Overture, division, place

RELEASE = "2026-12-16.0"


def dentist(name, latitude, longitude, **address):
    return place(name, "health_care > dental_clinic", latitude, longitude, address=address)


def square(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


ADDRESSED = [
    dentist("Austin", 30.27, -97.74, postcode="78701"),
    dentist("Austin plus four", 30.271, -97.741, postcode="78701-1234", region="Texas"),
    dentist("Austin south", 30.24, -97.76, postcode="78704", region="US-TX"),
    dentist("Austin unaddressed", 30.272, -97.742, region=None, country=None),
    dentist("El Paso", 31.76, -106.49, postcode="79901"),
    dentist("Texarkana TX", 33.43, -94.05),
    dentist("Texarkana AR", 33.43, -94.04, region="AR"),
    dentist("Texarkana unaddressed", 33.432, -94.05, region=None),
    dentist("Shreveport unaddressed", 32.52, -93.75, region=None),
    dentist("Juárez", 31.74, -106.48, region="CHH", country="MX", postcode="32000"),
    dentist("Gainesville", 29.65, -82.32, region="FL", postcode="32000"),
    dentist("Leeds", 53.8, -1.55, region="ENG", country="GB", postcode="LS1 4AP"),
    dentist("Seacroft", 53.82, -1.46, region="ENG", country="GB", postcode="LS14 6JD"),
]
IN_TEXAS = [
    "Austin",
    "Austin plus four",
    "Austin south",
    "Austin unaddressed",
    "El Paso",
    "Texarkana TX",
]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("Texas", IN_TEXAS),
        ("Mexico", ["Juárez"]),
        ("Chihuahua State, Mexico", ["Juárez"]),
        ("England", ["Leeds", "Seacroft"]),
        ("78701", ["Austin", "Austin plus four"]),
        ("32000, US", ["Gainesville"]),
        ("ls1", ["Leeds"]),
        ("LS146JD", ["Seacroft"]),
    ],
)
def test_states_countries_and_postcodes_need_only_a_local_file(search_places, where, expected):
    assert search_places(ADDRESSED, places=where, radius_km=1, target=99) == expected


def test_a_place_that_may_be_across_the_border_is_left_out_and_counted(search_places, told):
    search_places(ADDRESSED, places="Texas")
    assert "Found 6 open businesses in Texas, US" in told
    assert "Left out 1 whose addresses do not tell whether they are in Texas, US" in told


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("32000", r"ambiguous: name one of 32000, \w\w \(1 places\); 32000, \w\w"),
        ("99999", "no business in Overture has the postcode '99999'"),
        ("Travis County, TX", "needs boundaries, but .* no folder theme=divisions"),
        ("Long Island, NY", "did you mean 'Long Island City, NY, US'"),
    ],
)
def test_a_place_that_the_file_cannot_settle_is_refused(search_places, where, message):
    with pytest.raises(InputError, match=message):
        search_places(ADDRESSED, places=where)


TRIANGLE = [(-118.1, 33.4), (-117.4, 33.4), (-117.4, 33.95)]
DIVISIONS = [
    division("Orange County", "county", "US-CA", TRIANGLE, square(-117.52, 33.48, -117.48, 33.52)),
    division("Orange", "locality", "US-CA", square(-117.6, 33.6, -117.5, 33.7)),
    division("Orange County", "county", "US-FL", square(-81.6, 28.3, -80.9, 28.8)),
    division("Texas", "region", "US-TX", square(-107, 25, -94.043, 37)),
    division("Zilker", "neighborhood", "US-TX", square(-97.78, 30.26, -97.7, 30.28), es="Cílquer"),
]
COUNTIES = [
    dentist("Within", 33.65, -117.55, region="CA"),
    dentist("Coast", 33.45, -117.9, region="CA"),
    dentist("Only in its box", 33.9, -118.0, region="CA"),
    dentist("In its enclave", 33.5, -117.5, region="CA"),
    dentist("Orlando", 28.54, -81.38, region="FL"),
]


@pytest.fixture
def overture(web):
    overture = Overture(web)
    overture.publish(RELEASE, ADDRESSED, COUNTIES, divisions=DIVISIONS, rows_per_group=2)
    return overture


@pytest.mark.parametrize("url", ["{endpoint}/stac", "s3://{bucket}", "{folder}"])
def test_a_county_is_searched_within_its_boundary(
    search, overture, url, tmp_path, told, monkeypatch
):
    if url.startswith("s3"):
        monkeypatch.setenv("AWS_ENDPOINT_URL", overture.endpoint)
    for key, content in overture.objects.items():
        (tmp_path / key).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / key).write_bytes(content)
    url = url.format(endpoint=overture.endpoint, bucket=BUCKET, folder=tmp_path)

    found = search({"overture_url": url}, places="Orange County, CA")

    assert names(found) == ["Coast", "Within"]
    assert {each.query for each in found} == {"dentist in Orange County, CA, US"}
    assert any("ODbL" in line for line in told)


@pytest.mark.parametrize("where", ["Orange County, FL", "78701, US", "Texas"])
def test_a_second_search_of_a_place_downloads_nothing(search, overture, where):
    first = search({"overture_url": overture.url}, places=where)
    overture.reads.clear()
    assert search({"overture_url": overture.url}, places=where) == first
    assert not overture.reads


def test_a_states_boundary_settles_the_places_at_its_border(search, overture):
    found = search({"overture_url": overture.url}, places="Texas")
    assert names(found) == [*IN_TEXAS, "Texarkana unaddressed"]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("Orange County, US", "ambiguous.* Orange County, FL, US .* Orange County, CA, US|CA.*FL"),
        ("Long Island, NY", "unknown place .* did you mean 'Long Island City, NY, US'"),
    ],
)
def test_a_district_is_never_guessed(search, overture, where, message):
    with pytest.raises(InputError, match=message):
        search({"overture_url": overture.url}, places=where)


@pytest.mark.parametrize(
    ("where", "expected"), [("Cilquer, Austin, TX", ["Near"]), ("Texas", ["Far", "Near"])]
)
def test_borders_hold_for_other_sources_too(search, overture, web, where, expected):
    businesses = [Business("Near"), Business("Far", 100), Business("Oklahoma City", 578, 22)]
    settings = {"overture_url": overture.url, "overpass_url": Overpass(web, businesses).url}
    assert names(search(settings, source="osm", places=where)) == expected


def test_a_town_under_another_name_is_said_to_be_that_town(search_places, told):
    frankfurt = dentist("Main", 50.11, 8.68, country="DE", region=None)
    assert search_places([frankfurt], places="Frankfurt, DE") == ["Main"]
    assert "Taking 'Frankfurt, DE' to mean Frankfurt am Main, HE, DE" in told
