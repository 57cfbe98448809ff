import random
from decimal import Decimal
from uuid import UUID

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.matching import error_rates
from benchmarks.matching_listings import SHAPES, Listings
from scrape_assets import find_duplicates
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.matching.blocking import BLOCK_CAP, candidate_pairs
from scrape_assets.pipeline.matching.profiles import build_profiles

SHOP = {"name": "Okapi Books", "address": "14 Canal St"}
COLUMNS = ("name", "address", "city", "postcode", "phone", "website", "email", "latitude")


def test_no_rows_give_no_groups():
    assert find_duplicates([]) == []


def test_ids_of_any_hashable_kind_come_back_as_given():
    ids = [1, "1", (2, 3), UUID(int=4)]
    (group,) = find_duplicates({"id": each, **SHOP} for each in ids)
    assert set(group) == set(ids)


def test_values_may_be_text_numbers_or_blank():
    first = {
        "postcode": "02134",
        "phone": "(202) 555-0140",
        "latitude": "48,1",
        "longitude": "11.5",
    }
    second = {
        "postcode": 2134.0,
        "phone": 2025550140,
        "latitude": Decimal("48.1"),
        "longitude": 11.5,
    }
    third = {"postcode": float("nan"), "phone": b"202 555 0140", "latitude": "", "city": None}
    rows = [{"id": n, "name": 1999, **row} for n, row in enumerate((first, second, third))]
    assert find_duplicates(rows) == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (None, "iterable of mappings, not NoneType"),
        ({"id": 1}, "iterable of mappings, not dict"),
        ([{"id": 1}, "Okapi"], "row 2 must be a mapping"),
        ([SHOP], 'row 1 has no "id"'),
        ([{"id": [1]}], "not hashable"),
        ([{"id": 1}, {"id": 1}], "row 2 repeats the id 1"),
        ([{"id": 1, "address": {"street": "Canal St"}}], "address must be text or a number"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, message):
    with pytest.raises(InputError, match=message):
        find_duplicates(rows)


VALUES = st.one_of(
    st.none(),
    st.floats(),
    st.integers(),
    st.text(st.characters(), max_size=12),
    st.sampled_from(
        ["Okapi", "Okapi Books", "14 Canal St", "Canal", "1-2-3", "http://[", "#", "0"]
    ),
)


@settings(max_examples=15)
@given(st.lists(st.dictionaries(st.sampled_from(COLUMNS), VALUES), max_size=30))
def test_every_id_is_in_one_group_whatever_the_values_and_their_order(fields):
    rows = [{"id": n, **row} for n, row in enumerate(fields)]
    groups = find_duplicates(rows)
    assert sorted(each for group in groups for each in group) == list(range(len(rows)))
    assert find_duplicates(reversed(rows)) == groups


@pytest.mark.parametrize("shape", SHAPES)
def test_generated_listings_keep_few_duplicates_and_lose_few_businesses(shape):
    rows = list(Listings(3_000, shape=shape, chain=30, seed=7).rows())
    groups = find_duplicates(rows)
    duplicates, lost = error_rates(groups, [row["truth"] for row in rows])
    assert duplicates < 0.01
    assert lost < 0.01
    random.Random(1).shuffle(rows)
    assert find_duplicates(rows) == groups


def test_a_large_chain_keeps_its_branches_and_finds_their_twins():
    chain = {"name": "Brightkettle", "phone": "+12025550140", "website": "brightkettle.example"}
    places = [
        {"address": f"{number} {street} {kind}", "city": "Eastmere"}
        for street in ("Canal", "Ridge", "Depot")
        for number in range(1, 200)
        for kind in ("St", "Street, Floor 1")
    ]
    groups = find_duplicates({"id": n, **chain, **place} for n, place in enumerate(places))
    assert groups == [[n, n + 1] for n in range(0, len(places), 2)]


def test_each_kind_of_key_finds_its_pairs_in_a_long_list():
    spot, next_spot = ({"latitude": 60.0, "longitude": 179 + step} for step in (0, 0.002))
    twins = [
        ({"source_id": "p-1", "name": "Sundial"}, {"source_id": "p-1", "name": "Thriftstay"}),
        ({"name": "Nook", "phone": "+12025550140"}, {"name": "Nook Ltd", "phone": "555-0140"}),
        ({"name": "Brightkettle Coffee"}, {"name": "Brightkettle Coffee Roasters"}),
        ({"name": "Tarn Ivy", "city": "Eastmere"}, {"name": "Ivy Tarn", "city": "Eastmere"}),
        ({"name": "Oak Elm", "postcode": "10001"}, {"name": "Elm Oak", "postcode": "10001"}),
        ({"name": "Fir Yew", "address": "4 Mill St"}, {"name": "Yew Fir", "address": "6 Mill St"}),
        ({"name": "Wren", "address": "Quay Rd"}, {"name": "Wren Films", "address": "9 Quay Rd"}),
        ({"name": "Mofenda", "address": "7 Pond Rd"}, {"name": "Nofenda", "address": "7 Pond Rd"}),
        ({"name": "Zephyr Kites", **spot}, {"name": "Zehpyr Kites", **next_spot}),
    ]
    strangers = [{"name": f"Stall {n}"} for n in range(BLOCK_CAP)]
    rows = [row for pair in twins for row in pair] + strangers
    groups = find_duplicates({"id": n, **row} for n, row in enumerate(rows))
    assert groups[: len(twins)] == [[2 * n, 2 * n + 1] for n in range(len(twins))]


def test_many_copies_of_one_row_are_one_group():
    assert find_duplicates({"id": n, **SHOP} for n in range(500)) == [list(range(500))]


def test_pairs_grow_in_step_with_one_huge_block():
    same = {"address": "1 Canal St", "phone": "2025550140", "latitude": 1.0, "longitude": 1.0}
    rows = pl.DataFrame([{"name": f"Okapi {n}", **same} for n in range(3_000)])
    assert candidate_pairs(build_profiles(rows), frozenset()).height < 30 * rows.height


def test_blocks_taken_a_share_at_a_time_give_the_same_pairs(monkeypatch):
    rows = [{"name": f"Shop {n % 40}", "address": f"{n % 30} High St"} for n in range(200)]
    profiles = build_profiles(pl.DataFrame(rows))
    at_once = set(candidate_pairs(profiles, frozenset()).rows())
    monkeypatch.setattr("scrape_assets.pipeline.matching.blocking._ROWS_AT_A_TIME", 70)
    assert set(candidate_pairs(profiles, frozenset()).rows()) == at_once != set()
