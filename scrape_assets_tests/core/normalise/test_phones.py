import random

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from scrape_assets.core.normalise.dialling import e164, library_e164
from scrape_assets.core.normalise.phones import DAMAGED, INVALID, NO_COUNTRY, read_phones

LONDON, LEEDS = "+442079460018", "+441134960018"
REGIONS = sorted(phonenumbers.SUPPORTED_REGIONS)


@pytest.mark.parametrize(
    ("cell", "region", "numbers", "warning"),
    [
        ("020 7946 0018", "GB", [LONDON], None),
        ("+44 (0)20 7946 0018", None, [LONDON], None),
        ("0044 20 7946 0018", "US", [LONDON], None),
        ("2079460018", "GB", [LONDON], None),
        ("442079460018.0", "GB", [LONDON], None),
        ("tel:+44-20-7946-0018", "GB", [LONDON], None),
        ("020 7946 0018, ext. 12", "GB", [LONDON], None),
        ("020 7946 0018; 0113 496 0018; 02079460018", "GB", [LONDON, LEEDS], None),
        ("020 7946 0018 / 0113 496 0018", "GB", [LONDON, LEEDS], None),
        ("['+442079460018', '+441134960018']", None, [LONDON, LEEDS], None),
        ("Shop 020 7946 0018 Office 0113 496 0018", "GB", [LONDON, LEEDS], None),
        ("+52 1 222 555 0143", None, ["+522225550143"], None),
        ("044 222 555 0143", "MX", ["+522225550143"], None),
        ("(71) 9812-4073", "BR", ["+5571998124073"], None),
        ("030/123456", "DE", ["+4930123456"], None),
        ("020 7946 0018 or 12", "GB", [LONDON], INVALID),
        ("4.41633E+11", "GB", [], DAMAGED),
        ("4,41633E+11", "GB", [], DAMAGED),
        ("2.02556e+09", "US", [], DAMAGED),
        ("441633000000", "GB", [], DAMAGED),
        ("020 7946 0018", None, [], NO_COUNTRY),
        ("020 7946 0018", "AQ", [], INVALID),
        ("call us", "GB", [], INVALID),
        ("ask at the shop", None, [], INVALID),
    ],
)
def test_a_cell_gives_its_numbers_or_a_reason(cell, region, numbers, warning):
    assert read_phones(cell, region) == (numbers, warning)


def spellings(region, rng):
    """Each kind of number in the region, as written at home and abroad, and then mistyped."""
    for kind in PhoneNumberType.values():
        number = phonenumbers.example_number_for_type(region, kind)
        if number is None:
            continue
        national = phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
        international = phonenumbers.format_number(number, PhoneNumberFormat.INTERNATIONAL)
        prefixed = f"+{number.country_code} {national}"
        for text in (national, international, international[1:], prefixed, prefixed[1:]):
            at = rng.randrange(len(text))
            yield text
            yield text[:at] + rng.choice(("", *"0123456789")) + text[at + rng.randrange(2) :]


def test_the_fast_path_agrees_with_the_library_in_every_region():
    rng = random.Random(1)
    cases = [(text, region) for region in REGIONS for text in spellings(region, rng)]
    assert len(cases) > 10_000
    assert [case for case in cases if e164(*case) != library_e164(*case)] == []


@given(st.text("+0123456789 ()./-", max_size=20), st.sampled_from([None, *REGIONS]))
def test_the_fast_path_agrees_with_the_library_on_anything(text, region):
    assert e164(text, region) == library_e164(text, region)
