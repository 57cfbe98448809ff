"""Which edits of a row keep its listing, and which rows are other businesses."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from scrape_assets.pipeline.listings.stage import import_listings
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS, SOURCE_ROWS
from scrape_assets_tests.loopback_web import clients

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)
PHONE, OTHER_PHONE = "+12025550101", "+12025550199"
TOWN = {"name": "Okapi Books", "city": "Eastmere"}
STREET = TOWN | {"address": "14 Canal Street"}
FULL = STREET | {"phone": PHONE, "email": "a@okapi.example", "website": "okapi.example"}
CHAIN = {"name": "Burger Barn", "city": "Eastmere", "website": "burgerbarn.example"}


@pytest.fixture
def read(make_run, store, tmp_path):
    """Imports files, given as lists of rows by name, a week after the last import."""
    weeks = iter(range(100))

    def run(columns=None, **files):
        for name, rows in files.items():
            pl.DataFrame(rows, infer_schema_length=None).write_csv(tmp_path / f"{name}.csv")
        sources = [{"file": tmp_path / f"{name}.csv", "columns": columns or {}} for name in files]
        started_at = MONDAY + timedelta(weeks=next(weeks))
        run = make_run(sources=sources, started_at=started_at, region="US")
        output = import_listings(run, clients(run.home))
        store(run, RAW_LISTINGS, output)
        return output

    return run


EDITS = {
    "typo, and a deleted email": (FULL | {"name": "Okapi Boks"}, FULL | {"email": None}),
    "typo at the start": (TOWN | {"name": "Kapi Books"}, TOWN),
    "typo in a short name": (STREET | {"name": "Acem"}, STREET | {"name": "Acme"}),
    "phone without a street": (TOWN | {"phone": OTHER_PHONE}, TOWN | {"phone": PHONE}),
    "phone without a town": (
        {"name": "Okapi Books", "phone": OTHER_PHONE},
        {"name": "Okapi Books", "phone": PHONE},
    ),
    "house number": (STREET, STREET | {"address": "141 Canal Street"}),
    "house number and phone": (FULL, FULL | {"address": "41 Canal Street", "phone": OTHER_PHONE}),
    "short form": (STREET, STREET | {"address": "14 Canal St"}),
    "street added": (TOWN, STREET),
    "postcode": (STREET | {"postcode": "01999"}, STREET | {"postcode": "01990"}),
    "town": (FULL | {"city": "Westmere"}, FULL),
    "moved": (FULL, FULL | {"address": "9 Mill Road"}),
    "renamed": (FULL, FULL | {"name": "The Reading Room"}),
    "name added": ({"website": "okapi.example"}, FULL),
    "new id": (STREET | {"place_id": "p-1x"}, STREET | {"place_id": "p-2y"}),
}
OTHERS = {
    "a letter and a street apart": (
        STREET | {"name": "Joe's Cafe"},
        TOWN | {"name": "Moe's Cafe", "address": "902 Mill Road"},
    ),
    "a letter and an email apart": (
        TOWN | {"name": "Bell Dental", "email": "a@bell.example"},
        TOWN | {"name": "Ball Dental", "email": "a@ball.example"},
    ),
    "a longer name elsewhere": (
        STREET,
        TOWN | {"name": "Okapi Books Outlet", "address": "9 Mill Road"},
    ),
    "namesake without a town": (
        {"name": "Burger Barn", "address": "14 Canal Street"},
        {"name": "Burger Barn", "address": "9 Mill Road"},
    ),
    "namesake in another state": (TOWN | {"state": "IL"}, TOWN | {"state": "MA"}),
    "id given to a neighbour": (
        FULL | {"place_id": "L-001"},
        STREET | {"name": "Tansy Nails", "phone": OTHER_PHONE, "place_id": "L-001"},
    ),
    "new tenant": (FULL, STREET | {"name": "Zephyr Shoes", "phone": OTHER_PHONE}),
    "namesake in another town": (STREET, TOWN | {"city": "Westmere", "address": "9 Mill Road"}),
    "branch in another town": (CHAIN, CHAIN | {"city": "Westmere"}),
    "branch with its own street and phone": (
        CHAIN | {"address": "14 Canal Street", "phone": PHONE},
        CHAIN | {"address": "9 Mill Road", "phone": OTHER_PHONE},
    ),
    "one owner's two firms": (FULL, FULL | {"name": "Zephyr Shoes", "address": "9 Mill Road"}),
    "colleague": (FULL | {"name": "Dr Ann Lee"}, FULL | {"name": "Dr Raj Patel"}),
    "numbered": (TOWN | {"name": "Garage 21"}, TOWN | {"name": "Garage 22"}),
    "id given again": (
        FULL | {"place_id": "L-001"},
        {"name": "Zephyr Shoes", "phone": OTHER_PHONE, "place_id": "L-001"},
    ),
}


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_an_edited_row_keeps_its_listing(read, before, after):
    (first,) = read(a=[before]).rows.to_dicts()
    for _ in range(2):
        (now,) = read(a=[after]).rows.to_dicts()
        assert (now["listing_id"], now["first_seen"]) == (first["listing_id"], MONDAY)
        assert (now["name"], now["phone"], now["email"]) == tuple(
            map(after.get, ("name", "phone", "email"))
        )


@pytest.mark.parametrize(("before", "after"), OTHERS.values(), ids=OTHERS)
def test_another_business_takes_no_listings_place(read, before, after):
    (first,) = read(a=[before]).rows.to_dicts()
    new, old = read(a=[after]).rows.to_dicts()
    assert old == first | {"listed": False}
    assert new["listing_id"] != old["listing_id"]


def test_a_chains_new_branch_is_not_the_one_that_left(read):
    first, second, third = (
        CHAIN | {"address": f"{n} {s} Road"} for n, s in enumerate(("Ash", "Elm", "Oak"), 1)
    )
    read(a=[first, second])
    assert read(a=[first, third]).rows.height == 3


def test_of_two_rows_that_fit_equally_well_neither_takes_the_listing(read):
    read(a=[STREET])
    output = read(a=[STREET | {"address": f"{number} Canal Street"} for number in (12, 16)])
    assert (output.report["listings_edited"], output.rows.height) == (0, 3)


def test_a_rows_first_form_can_come_back_beside_its_edit(read):
    read(a=[STREET])
    moved = STREET | {"address": "141 Canal Street"}
    read(a=[moved])
    ids = dict(read(a=[moved, STREET]).rows["address", "listing_id"].rows())
    assert len(set(ids.values())) == 2
    assert dict(read(a=[STREET, moved]).rows["address", "listing_id"].rows()) == ids


@pytest.mark.parametrize("together", [True, False])
def test_two_files_with_the_same_ids_keep_their_businesses(read, together):
    def rows(*names):
        return [{"ref": f"L-00{n}", "name": name} for n, name in enumerate(names, 1)]

    a, b, by_ref = (
        rows("Alder Dental", "Birch Dental"),
        rows("Cedar Dental", "Dove Dental"),
        {"source_id": "ref"},
    )
    first = dict(read(by_ref, a=a).rows["name", "listing_id"].rows())
    second = read(by_ref, **({"a": a} if together else {}), b=b).rows
    assert (second["name"].n_unique(), second["listing_id"].n_unique()) == (4, 4)
    back = read(by_ref, a=a).rows.filter("listed")
    assert dict(back["name", "listing_id"].rows()) == first


def test_another_files_id_and_name_do_not_make_a_branch_in_another_town_the_same(read):
    read(a=[CHAIN | {"website": None, "place_id": "L-001"}])
    assert read(b=[CHAIN | {"city": "Westmere", "place_id": "L-001"}]).rows.height == 2


def test_where_two_files_have_one_row_the_later_file_wins(read):
    (listing,) = read(a=[FULL], b=[FULL | {"phone": OTHER_PHONE}]).rows.to_dicts()
    assert (listing["phone"], listing["other_phones"]) == (OTHER_PHONE, [PHONE])


def test_every_row_of_the_latest_files_can_be_joined_to_its_listing(read, told, tmp_path):
    read(old=[{"id": 0} | STREET | {"name": "Okapi Boks"}])
    rows = [STREET, STREET | {"name": "OKAPI BOOKS"}, {"city": "Eastmere"}, CHAIN]
    output = read(new=[{"id": number} | row for number, row in enumerate(rows, 7)])
    okapi, chain = (
        output.rows.filter(name=row["name"])["listing_id"].item() for row in (STREET, CHAIN)
    )
    file = str(tmp_path / "new.csv")
    assert output.side_tables[SOURCE_ROWS].sort("line").rows() == [
        (file, 2, "7", okapi),
        (file, 3, "8", okapi),
        (file, 4, "9", None),
        (file, 5, "10", chain),
    ]
    assert any(line.startswith("1 of 4 rows folded") for line in told)
