import re

import pycountry
import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.geocoding.gazetteer import locate
from scrape_assets.pipeline.listings.geocoding.geonames_states import state_codes
from scrape_assets.pipeline.listings.geocoding.regions import STATES_KNOWN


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
        ("Frankfurt", "DE", "Frankfurt am Main, HE, DE"),
        ("Basel, BS", None, "Basel, BS, CH"),
        ("Genève", None, "Geneva, GE, CH"),
        ("Victoria", "CA", "Victoria, BC, CA"),
        ("Ontario, CA", None, "Ontario, CA, US"),
    ],
)
def test_a_town_is_found_as_people_write_it(place, region, expected):
    assert locate(place, region).name == expected


@pytest.mark.parametrize(
    ("place", "region", "expected"),
    [
        ("Texas", None, "the whole of Texas, US"),
        ("TX", None, "the whole of Texas, US"),
        ("texas usa", None, "the whole of Texas, US"),
        ("Oklahoma", "US", "the whole of Oklahoma, US"),
        ("Wyoming, US", None, "the whole of Wyoming, US"),
        ("Florida", None, "the whole of Florida, US"),
        ("New York State", None, "the whole of New York, US"),
        ("Georgia", "US", "the whole of Georgia, US"),
        ("Georgia, GE", "US", "the whole of Georgia"),
        ("Mexico", "US", "the whole of Mexico"),
        ("Holland", None, "the whole of Netherlands"),
        ("Bavaria", None, "the whole of Bayern, DE"),
        ("Jalisco", None, "the whole of Jalisco, MX"),
        ("Tuscany, Italy", None, "the whole of Toscana, IT"),
        ("78701", None, "the postcode 78701 in any country"),
        ("78701", "US", "the postcode 78701 in United States"),
        ("78701 US", "DE", "the postcode 78701 in United States"),
        ("Austin, TX 78701", None, "the postcode 78701 in Austin, TX, US"),
        ("10115 Berlin", None, "the postcode 10115 in Berlin, DE"),
        ("ls1 4ap, UK", None, "the postcode LS1 4AP in United Kingdom"),
        ("1012 AB", "NL", "the postcode 1012 AB in Netherlands"),
        ("114 55, Sweden", None, "the postcode 114 55 in Sweden"),
        ("Orange County, CA, US", None, "the county or district Orange County in California, US"),
        ("Travis County TX", None, "the county or district Travis County in Texas, US"),
        ("Long Island, NY", None, "the county or district Long Island in New York, US"),
        ("Zilker, Austin, TX", None, "the county or district Zilker in Austin, TX, US"),
    ],
)
def test_a_place_with_borders_is_understood(place, region, expected):
    assert str(locate(place, region)) == expected


@pytest.mark.parametrize("country", STATES_KNOWN)
def test_every_state_is_known_to_have_towns(country):
    states = {
        each.code
        for each in pycountry.subdivisions.get(country_code=country)
        # GeoNames has these as countries.
        if not each.parent_code and each.type != "Outlying area"
    }
    assert set(state_codes(country).values()) == states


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
        ("Austin, Nowhereton", "unknown place 'Austin, Nowhereton'"),
        ("Georgia", "ambiguous: name one of Georgia, GE; Georgia, US"),
        ("Long Island", "unknown place 'Long Island': did you mean 'Long Island City, NY, US'"),
        ("78701, Nowhereton", "give a postcode and its country"),
        ('.*"(', "unknown place"),
    ],
)
def test_an_unknown_place_is_refused_with_advice(place, message):
    with pytest.raises(InputError, match=message):
        locate(place, None)
