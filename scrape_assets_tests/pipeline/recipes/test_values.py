import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.pipeline.recipes.page import ParsedPage, Scope
from scrape_assets.pipeline.recipes.rules import FieldRule, FieldType
from scrape_assets.pipeline.recipes.values import ValueContext, typed

PAGE = "https://shop.example/a/b"


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("price", "1 299,00 lei", 1299),
        ("price", "12\u202f999 MDL", 12999),
        ("price", "1.299,50 €", 1299.5),
        ("price", "$1,299.50", 1299.5),
        ("price", "1.299 lei", 1299),
        ("price", "£1.299", 1.299),
        ("price", "US$ 3.459/gal", 3.459),
        ("price", "£1.299,50", 1299.5),
        ("price", "R$ 1.299", 1299),
        ("price", "$1.299", 1299),
        ("price", "CHF 1'299.50", 1299.5),
        ("price", "₹1,29,900", 129900),
        ("price", "ab 19,- €", 19),
        ("price", "on request", None),
        ("number", "4,5 stars", 4.5),
        ("number", "-33.868", -33.868),
        ("number", "−0,5", -0.5),
        ("number", "1e999", None),
        ("integer", "1.234 reviews", 1234),
        ("integer", "1.2K", 1200),
        ("integer", "4.5", None),
        ("integer", "9" * 19, None),
        ("currency", "mdl", "MDL"),
        ("currency", "NEW 5 €", "EUR"),
        ("currency", "5 lei", None),
        ("boolean", "No", False),
        ("url", "../c d", "https://shop.example/c%20d"),
        ("url", "www.x.example", "http://www.x.example"),
        ("url", "javascript:go()", None),
        ("url", "http://[", None),
        ("url", "#", None),
        ("time", "2026-01-02T03:00:00+02:00", "2026-01-02T01:00:00Z"),
        ("time", "soon", None),
        ("term", "https://schema.org/InStock", "InStock"),
        ("text", " a\n\x00 b ", "a b"),
        ("verbatim", " a\n b", " a\n b"),
    ],
)
def test_a_text_is_read_as_its_type(kind, text, expected):
    assert typed(text, FieldType(kind), ValueContext(PAGE)) == expected


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        (ValueContext(PAGE, is_data=True), 1.299),
        (ValueContext(PAGE, "."), 1.299),
        (ValueContext(PAGE, ",", is_data=True), 1299),
    ],
)
def test_an_ambiguous_price_follows_its_context(spelling, expected):
    assert typed("1.299", FieldType.PRICE, spelling) == expected


@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_any_local_spelling_gives_the_price(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert typed(f"{text} lei", FieldType.PRICE, ValueContext(PAGE)) == cents / 100


@given(st.text() | st.text("0123456789.,-ek' ") | st.floats() | st.integers() | st.booleans())
def test_any_value_gives_plain_json(value):
    for kind in set(FieldType) - {FieldType.JSON}:
        json.dumps(typed(value, kind, ValueContext(PAGE)), allow_nan=False)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en-US", "$1.299", 1.299),
        ("en", "€1.799", 1799),
        ("en-GB", "£1,299", 1299),
        ("es-CL", "$1.299", 1299),
        ("es-MX", "$1.299", 1.299),
        ("de", "£1.299", 1299),
    ],
)
def test_the_pages_language_settles_three_digits_after_a_point(language, text, expected):
    page = ParsedPage(f'<html lang="{language}"><b>{text}</b>', PAGE)
    assert Scope(page).read(FieldRule(css="b", type="price")).value == expected
