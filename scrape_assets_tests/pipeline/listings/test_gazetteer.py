import re

import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.geocoding.gazetteer import locate


@pytest.mark.parametrize(
    ("place", "region", "expected"),
    [
        ("Austin, TX", None, "Austin, TX, US"),
        ("austin texas usa", "DE", "Austin, TX, US"),
        ("Santa Fe New Mexico", None, "Santa Fe, NM, US"),
        ("Paris", None, "Paris, FR"),
        ("Cambridge", "GB", "Cambridge, ENG, GB"),
        ("London, Ontario", None, "London, ON, CA"),
        ("München, Deutschland", None, "Munich, BY, DE"),
        ("Bad Durrenberg", None, "Bad Dürrenberg, ST, DE"),
        ("Saint Louis, MO", None, "St. Louis, MO, US"),
        ("Guadalajara, Jalisco", None, "Guadalajara, MX"),
        ("москва", None, "Moscow, RU"),
        ("New York", None, "New York City, NY, US"),
        ("Washington, D.C.", None, "Washington, DC, US"),
        ("Singapore", None, "Singapore, SG"),
        ("Marfa, TX", None, "Marfa, TX, US"),
        ("Newport, Wales", None, "Newport, WLS, GB"),
        ("Cork, Republic of Ireland", None, "Cork, IE"),
        ("Palestine", "US", "Palestine, TX, US"),
        ("Granada", "ES", "Granada, ES"),
    ],
)
def test_a_town_is_found_as_people_write_it(place, region, expected):
    assert locate(place, region).name == expected


def test_the_radius_follows_the_towns_size():
    radii = [locate(place, None).radius_km for place in ("Marfa, TX", "Austin, TX", "New York")]
    assert radii == [5, 20, 40]


def test_each_candidate_of_an_ambiguous_name_can_be_given_back():
    with pytest.raises(InputError, match="ambiguous") as raised:
        locate("Portland", "US")
    first, second, *_ = re.findall(r"Portland, \w+, US", str(raised.value))
    assert [locate(each, None).name for each in (first, second)] == [
        "Portland, OR, US",
        "Portland, ME, US",
    ]


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("Austn, TX", "did you mean 'Austin, TX, US'"),
        ("Austin, France", "unknown place 'Austin, France'"),
        ("Florida", "is a country or state"),
        ("Holland", "is a country or state"),
        ('.*"(', "unknown place"),
    ],
)
def test_an_unknown_place_is_refused_with_advice(place, message):
    with pytest.raises(InputError, match=message):
        locate(place, None)
