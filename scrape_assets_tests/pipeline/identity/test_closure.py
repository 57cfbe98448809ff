"""Businesses that have shut for good."""

import polars as pl
import pytest

from scrape_assets.pipeline.identity.closure import closed_by_name
from scrape_assets_tests.pipeline.identity.conftest import page, pick
from scrape_assets_tests.pipeline.identity.test_matching import judged

CLOSED = [
    "Sorrel Bistro has permanently closed.",
    "It is with a heavy heart that we have closed our doors for good.",
    "We’re permanently closed. Thank you!",
    "As of 31 March 2026, we are no longer trading.",
    "Our restaurant is now closed permanently.",
    "Wir haben seit dem 31.12.2025 dauerhaft geschlossen.",
    "Le restaurant Sorrel est définitivement fermé.",
    "After 31 years, Sorrel Bistro has closed.",
    "We have made the difficult decision to close permanently.",
    "We are permanently closed as of Sunday 4 January.",
]
OPEN = [
    "We are closed on Mondays.",
    "We are permanently closed on Sundays.",
    "Closed for the holidays until 3 January.",
    "We are temporarily closed.",
    "We are not permanently closed!",
    "Has Sorrel Bistro permanently closed? No.",
    "Our Leeds restaurant has permanently closed.",
    "We have permanently closed our Leeds branch.",
    "Our bakery has closed for good.",
    "Sorrel Bistro is permanently closed here: we have moved to Mill Road.",
    "When my old haunt closed for good, I came here.",
    "If we ceased trading, vouchers would be refunded.",
    "Mill Road is permanently closed to cars.",
    "We have closed our doors for good, but you can still order online.",
    "We are out of business cards.",
    "The kitchen has closed. We have cooked here for 20 years.",
    "We have closed for the winter, as in other years.",
    "Encerramos as nossas atividades às 18h.",
    "<h3>Leeds</h3><p>Permanently closed</p>",
]


@pytest.mark.parametrize("text", CLOSED + OPEN)
def test_only_a_notice_about_this_business_closes_it(text):
    reason = judged(page("Sorrel Bistro", f"<p>{text}</p>"), name="Sorrel Bistro").closed_reason
    assert bool(reason) == (text in CLOSED)


@pytest.mark.parametrize(
    ("name", "is_closed"),
    [
        ("Tern Toys - Closed", True),
        ("Tern Toys (CLOSED)", True),
        ("Tern Toys CLOSED", True),
        ("CLOSED: Tern Toys", True),
        ("Tern Toys permanently closed", True),
        ("Café Ünal (geschlossen)", True),
        ("Tern's Closet", False),
        ("Case Closed", False),
        ("CASE CLOSED", False),
        ("Closed Loop Recycling", False),
        ("Tern Toys - Closed Mondays", False),
        ("Tern Toys (temporarily closed)", False),
        ("Tern Toys Temporarily CLOSED", False),
        ("Going Out Of Business Rugs", False),
        ("Pousada - Cerrado", False),
        (None, False),
    ],
)
def test_a_name_may_say_it(name, is_closed):
    assert pl.select(closed_by_name(pl.lit(name, pl.String))).item() is is_closed


def test_a_closed_lead_has_its_evidence_and_a_chains_other_branch_stays_open(leads_of, web):
    routes = {"/leeds": page("Sorrel Leeds", "<p>This location is permanently closed.</p>")}
    web.add("sorrel.example", {"/": page("Sorrel"), "/york": page("Sorrel York"), **routes})
    leeds, york, named = leads_of(
        {"name": "Sorrel Leeds", "city": "Leeds", "website": web.url("sorrel.example", "/leeds")},
        {"name": "Sorrel York", "city": "York", "website": web.url("sorrel.example", "/york")},
        {"name": "Tern Toys - Closed"},
    )
    said = f'{leeds["website"]} says "This location is permanently closed"'
    assert pick(leeds, "closed", "closed_reason", "tier") == (True, said, "D")
    assert pick(york, "closed", "closed_reason") == (False, None)
    assert pick(named, "closed", "closed_reason") == (True, "its name says so")
