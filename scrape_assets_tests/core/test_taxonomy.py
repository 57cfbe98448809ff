import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.errors import InputError
from scrape_assets.core.taxonomy import classify, find_trade, trades


def test_every_trade_is_known_to_the_open_sources_and_no_name_has_two_meanings():
    assert len(trades()) >= 60
    for trade in trades():
        assert trade.overture
        assert trade.osm
        assert {find_trade(name) for name in (trade.label, *trade.synonyms)} == {trade}


def test_each_sources_category_is_classified_as_its_trade_or_one_within_it():
    wider = {trade.key: trade.within for trade in trades()}
    for trade in trades():
        categories = [*trade.overture, *map("=".join, trade.osm), trade.google or trade.key]
        for key in (classify(each.replace("*", "some")) for each in categories):
            assert trade.key in (key, wider.get(key))


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Dentists", "dentist"),
        ("  dental   CLINICS ", "dentist"),
        ("Zahnarzt", "dentist"),
        ("cafés", "cafe"),
        ("pharmacies", "pharmacy"),
        ("car washes", "car_wash"),
        ("real-estate agents", "real_estate_agent"),
        ("roofing companies", "roofer"),
        ("B&Bs", "guest_house"),
    ],
)
def test_a_trade_is_found_by_its_everyday_names(text, key):
    assert find_trade(text).key == key


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plummer", "did you mean plumber"),
        ("italian restaurant", "did you mean restaurant"),
        ("xqzzy", "choose from accountant, "),
        ("", "choose from"),
    ],
)
def test_an_unknown_trade_gets_suggestions(text, message):
    with pytest.raises(InputError, match=message):
        find_trade(text)


@pytest.mark.parametrize(
    ("category", "key"),
    [
        ("Cosmetic dentist", "dentist"),
        ("general_dentistry", "dentist"),
        ("Orthodontist", "orthodontist"),
        ("Family law attorney", "lawyer"),
        ("Plumbing contractor", "plumber"),
        ("Commercial roofing contractor", "roofer"),
        ("Driving school", "driving_school"),
        ("Sushi bar", "restaurant"),
        ("Dining and Drinking > Restaurant > Pizzeria", "pizzeria"),
        ("Point of interest, Florist, Cafe", "florist"),
        ("car", "car_dealer"),
        ("Restaurant supply store", None),
        ("Food bank", None),
        ("Pet service", None),
        ("Fence contractor", None),
        ("", None),
    ],
)
def test_a_category_is_classified(category, key):
    assert classify(category) == key


@given(st.text())
def test_any_text_gives_a_trade_key_or_none(text):
    assert classify(text) in {None, *(trade.key for trade in trades())}


def test_a_wider_trade_finds_the_narrower_but_not_the_reverse():
    dentist, orthodontist = find_trade("dentist"), find_trade("orthodontist")
    assert dentist.has_overture_category(["orthodontics"])
    assert dentist.has_overture_category(["pediatric_dentist"])
    assert dentist.has_osm_tag({"healthcare:speciality": "implantology; orthodontics"})
    assert not orthodontist.has_overture_category(["dental_clinic"])
    assert not dentist.has_overture_category(["dentistry_school", "dental_supply_store"])
