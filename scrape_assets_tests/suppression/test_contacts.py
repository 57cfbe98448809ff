from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.errors import InputError
from scrape_assets.suppression.contacts import Contact, blocklist_of, parse_contact


@pytest.mark.parametrize(
    ("text", "region", "kind", "value"),
    [
        (" Jane@Acme.Example\u200b", None, "email", "jane@acme.example"),
        ("Jane Doe <jane@acme.example>", None, "email", "jane@acme.example"),
        ("mailto:jane@acme.example?subject=Hi", None, "email", "jane@acme.example"),
        ("jo@bücher.example", None, "email", "jo@xn--bcher-kva.example"),
        ("ACME.example.", None, "domain", "acme.example"),
        ("@acme.example", None, "domain", "acme.example"),
        ("*@acme.example", None, "domain", "acme.example"),
        ("*.acme.example", None, "domain", "acme.example"),
        ("https://www.acme.example:8080/contact", None, "domain", "acme.example"),
        ("joe.wixsite.com", None, "domain", "joe.wixsite.com"),
        ("+1 (202) 555-0188", "GB", "phone", "+12025550188"),
        ("tel:+1-202-555-0188 x12", None, "phone", "+12025550188"),
        ("0044 20 7946 0018", None, "phone", "+442079460018"),
        ("020 7946 0018", "GB", "phone", "+442079460018"),
        ("442079460018", "US", "phone", "+442079460018"),
        ("202.555.0188", "US", "phone", "+12025550188"),
    ],
)
def test_a_value_is_read_as_people_type_it(text, region, kind, value):
    assert parse_contact(text, region) == Contact(kind, value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not an email"),
        ("Jane Doe", "is not an email"),
        ("jane@acme", "is not an email"),
        ("a" * 5000 + ".example", "is not an email"),
        ("co.uk", "shared by many owners"),
        ("https://facebook.com/acme", "a page on a shared site"),
        ("020 7946 0018", "no country code"),
        ("+1 202 555", "not a whole phone number"),
        ("+999 1234567", "not a whole phone number"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_contact(text)


@given(st.text() | st.emails() | st.from_regex(r"\+[0-9 ]{7,14}", fullmatch=True))
def test_whatever_is_accepted_is_then_recognised(text):
    with suppress(InputError):
        contact = parse_contact(text, "DE")
        assert blocklist_of([contact]).found_in(contact.value)
